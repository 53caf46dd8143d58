// The steps that random epilogues are composed of. A step takes the value so far
// and then its extras.

func.func @relu(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %y = arith.maximumf %x, %zero : f32
  return %y : f32
}

func.func @relu6(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %low = arith.maximumf %x, %zero : f32
  %y = arith.minimumf %low, %six : f32
  return %y : f32
}

func.func @clamp_ignoring_nan(%x: f32) -> f32 {
  %least = arith.constant -0.5 : f32
  %most = arith.constant 0.75 : f32
  %low = arith.maxnumf %x, %least : f32
  %y = arith.minnumf %low, %most : f32
  return %y : f32
}

func.func @silu(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %minus = arith.negf %x : f32
  %exp = math.exp %minus : f32
  %sum = arith.addf %one, %exp : f32
  %y = arith.divf %x, %sum : f32
  return %y : f32
}

func.func @hard_swish(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %three = arith.constant 3.0 : f32
  %six = arith.constant 6.0 : f32
  %moved = arith.addf %x, %three : f32
  %low = arith.maximumf %moved, %zero : f32
  %gate = arith.minimumf %low, %six : f32
  %gated = arith.mulf %x, %gate : f32
  %y = arith.divf %gated, %six : f32
  return %y : f32
}

func.func @gelu(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %root = arith.constant 0.707106769 : f32
  %scaled = arith.mulf %x, %root : f32
  %erf = math.erf %scaled : f32
  %gate = arith.addf %erf, %one : f32
  %halved = arith.mulf %x, %half : f32
  %y = arith.mulf %halved, %gate : f32
  return %y : f32
}

func.func @steep_tanh(%x: f32) -> f32 {
  %gain = arith.constant 60.0 : f32
  %scaled = arith.mulf %x, %gain : f32
  %y = math.tanh %scaled : f32
  return %y : f32
}

func.func @mish(%x: f32) -> f32 {
  %exp = math.exp %x : f32
  %softplus = math.log1p %exp : f32
  %gate = math.tanh %softplus : f32
  %y = arith.mulf %x, %gate : f32
  return %y : f32
}

func.func @elu(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %positive = arith.cmpf ogt, %x, %zero : f32
  %decay = math.expm1 %x : f32
  %y = arith.select %positive, %x, %decay : f32
  return %y : f32
}

func.func @softsign(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %size = math.absf %x : f32
  %sum = arith.addf %size, %one : f32
  %y = arith.divf %x, %sum : f32
  return %y : f32
}

func.func @prelu(%x: f32, %slope: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %negative = arith.cmpf ult, %x, %zero : f32
  %leak = arith.mulf %x, %slope : f32
  %y = arith.select %negative, %leak, %x : f32
  return %y : f32
}

func.func @residual(%x: f32, %other: f32) -> f32 {
  %y = arith.addf %x, %other : f32
  return %y : f32
}

func.func @gate(%x: f32, %gate: f32) -> f32 {
  %y = arith.mulf %x, %gate : f32
  return %y : f32
}

func.func @scale_and_shift(%x: f32, %scale: f32, %shift: f32) -> f32 {
  %y = math.fma %x, %scale, %shift : f32
  return %y : f32
}

func.func @normalize(%x: f32, %mean: f32, %variance: f32) -> f32 {
  %epsilon = arith.constant 0.01 : f32
  %size = math.absf %variance : f32
  %safe = arith.addf %size, %epsilon : f32
  %scale = math.rsqrt %safe : f32
  %centered = arith.subf %x, %mean : f32
  %y = arith.mulf %centered, %scale : f32
  return %y : f32
}

func.func @signed_root(%x: f32) -> f32 {
  %size = math.absf %x : f32
  %root = math.sqrt %size : f32
  %y = math.copysign %root, %x : f32
  return %y : f32
}

func.func @logarithm(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %size = math.absf %x : f32
  %sum = arith.addf %size, %one : f32
  %y = math.log %sum : f32
  return %y : f32
}

func.func @fraction(%x: f32) -> f32 {
  %whole = math.floor %x : f32
  %y = arith.subf %x, %whole : f32
  return %y : f32
}

func.func @quantize(%x: f32) -> i8 {
  %scale = arith.constant 20.0 : f32
  %least = arith.constant -128.0 : f32
  %most = arith.constant 127.0 : f32
  %scaled = arith.mulf %x, %scale : f32
  %whole = math.roundeven %scaled : f32
  %low = arith.maxnumf %whole, %least : f32
  %clamped = arith.minnumf %low, %most : f32
  %y = arith.fptosi %clamped : f32 to i8
  return %y : i8
}

func.func @integer_relu(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.maxsi %x, %zero : i32
  return %y : i32
}

func.func @integer_residual(%x: i32, %other: i8) -> i32 {
  %wide = arith.extsi %other : i8 to i32
  %y = arith.addi %x, %wide : i32
  return %y : i32
}

func.func @unsigned_gate(%x: i32, %gate: i8) -> i32 {
  %wide = arith.extui %gate : i8 to i32
  %y = arith.muli %x, %wide : i32
  return %y : i32
}

func.func @divide(%x: i32, %offset: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %moved = arith.subi %x, %offset : i32
  %quotient = arith.divsi %moved, %seven : i32
  %remainder = arith.remsi %moved, %seven : i32
  %y = arith.xori %quotient, %remainder : i32
  return %y : i32
}

func.func @dequantize(%x: i32, %scale: f32) -> f32 {
  %real = arith.sitofp %x : i32 to f32
  %unit = arith.constant 1.0e-4 : f32
  %small = arith.mulf %real, %unit : f32
  %y = arith.mulf %small, %scale : f32
  return %y : f32
}

func.func @requantize(%x: i32, %factor: i32) -> i8 {
  %shift = arith.constant 22 : i32
  %least = arith.constant -128 : i32
  %most = arith.constant 127 : i32
  %multiplier = arith.shli %factor, %shift : i32
  %lower, %upper = arith.mulsi_extended %x, %multiplier : i32
  %five = arith.constant 5 : i32
  %scaled = arith.shrsi %upper, %five : i32
  %low = arith.maxsi %scaled, %least : i32
  %clamped = arith.minsi %low, %most : i32
  %y = arith.trunci %clamped : i32 to i8
  return %y : i8
}

func.func @low_byte(%x: i32) -> i8 {
  %y = arith.trunci %x : i32 to i8
  return %y : i8
}

func.func @wrap_in_bytes(%x: i32, %other: i8) -> i8 {
  %byte = arith.trunci %x : i32 to i8
  %sum = arith.addi %byte, %other : i8
  %two = arith.constant 2 : i8
  %half = arith.shrui %sum, %two : i8
  %y = arith.maxui %half, %other : i8
  return %y : i8
}

func.func @low_half(%x: i32) -> i16 {
  %y = arith.trunci %x : i32 to i16
  return %y : i16
}

func.func @snake(%x: f32) -> f32 {
  %sine = math.sin %x : f32
  %y = math.fma %sine, %sine, %x : f32
  return %y : f32
}

func.func @inverse_functions(%x: f32) -> f32 {
  %angle = math.atan %x : f32
  %area = math.asinh %angle : f32
  %y = math.cbrt %area : f32
  return %y : f32
}

func.func @gelu_by_tanh(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %tanh = math.tanh %x : f32
  %gate = arith.addf %one, %tanh : f32
  %y = arith.mulf %x, %gate : f32
  return %y : f32
}
