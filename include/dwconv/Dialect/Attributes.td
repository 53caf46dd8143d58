// The attributes of the dwconv dialect: layout, schedule, target and launch.

#ifndef DWCONV_DIALECT_ATTRIBUTES_TD
#define DWCONV_DIALECT_ATTRIBUTES_TD

include "dwconv/Dialect/Base.td"
include "mlir/IR/EnumAttr.td"

class DWConv_Enum<string name, string summary, list<I32EnumCase> cases>
    : I32Enum<name, summary, cases> {
  let cppNamespace = "::mlir::dwconv";
}

// The order of the cases is the logical order of a tensor's axes.
def DWConv_Axis : DWConv_Enum<"Axis", "the role of a tensor's axis", [
  I32EnumCase<"Batch", 0, "n">,
  I32EnumCase<"Channel", 1, "c">,
  I32EnumCase<"GroupInput", 2, "i">,
  I32EnumCase<"Depth", 3, "d">,
  I32EnumCase<"Height", 4, "h">,
  I32EnumCase<"Width", 5, "w">]>;

def DWConv_PadMode : DWConv_Enum<"PadMode", "what lies outside the input", [
  I32EnumCase<"Constant", 0, "constant">,
  I32EnumCase<"Edge", 1, "edge">,
  I32EnumCase<"Reflect", 2, "reflect">]>;
def DWConv_PadModeAttr : EnumAttr<DWConv_Dialect, DWConv_PadMode, "pad_mode"> {
  let assemblyFormat = "$value";
}

def DWConv_Strategy : DWConv_Enum<"Strategy", "the shape of a kernel", [
  I32EnumCase<"Direct", 0, "direct">,
  I32EnumCase<"Staged", 1, "staged">,
  I32EnumCase<"Matrix", 2, "matrix">]>;

def DWConv_Borders : DWConv_Enum<"Borders", "how a load avoids the padding", [
  I32EnumCase<"Select", 0, "select">,
  I32EnumCase<"Skip", 1, "skip">]>;

def DWConv_Language : DWConv_Enum<"Language", "a kernel language", [
  I32EnumCase<"SPIRV", 0, "spirv">,
  I32EnumCase<"MSL", 1, "msl">,
  I32EnumCase<"WGSL", 2, "wgsl">,
  I32EnumCase<"OpenCL", 3, "opencl">,
  I32EnumCase<"GLSL", 4, "glsl">]>;

def DWConv_Family : DWConv_Enum<"Family", "the GPUs that a cost model describes", [
  I32EnumCase<"Generic", 0, "generic">,
  I32EnumCase<"CPU", 1, "cpu">,
  I32EnumCase<"NVIDIA", 2, "nvidia">,
  I32EnumCase<"AMD", 3, "amd">,
  I32EnumCase<"Apple", 4, "apple">,
  I32EnumCase<"Adreno", 5, "adreno">,
  I32EnumCase<"Mali", 6, "mali">]>;

def DWConv_ParameterMode : DWConv_Enum<"ParameterMode", "how parameters reach a kernel", [
  I32EnumCase<"PushConstants", 0, "push_constants">,
  I32EnumCase<"Uniform", 1, "uniform">,
  I32EnumCase<"Arguments", 2, "arguments">]>;

def DWConv_Feature : I32BitEnum<"Feature", "optional device features", [
    I32BitEnumCaseNone<"None", "none">,
    I32BitEnumCaseBit<"Storage16", 0, "storage16">,
    I32BitEnumCaseBit<"Storage8", 1, "storage8">,
    I32BitEnumCaseBit<"Float16", 2, "float16">,
    I32BitEnumCaseBit<"PreserveNaN", 3, "preserve_nan">,
    I32BitEnumCaseBit<"Matrix", 4, "matrix">]> {
  let cppNamespace = "::mlir::dwconv";
}

def DWConv_LayoutAttr : DWConv_Attr<"Layout", "layout"> {
  let summary = "Where each element of a tensor lies";
  let description = [{
    A layout names the axes that a tensor has, slowest first: `n` batch, `c`
    channel (of the output, in a filter), `i` a filter's input channel within
    its group, and `d`, `h`, `w`. An axis that is not named has extent 1; `_`
    names none.

    | layout | storage |
    |---|---|
    | `nhwc` | the buffer `[N][H][W][C]` |
    | `nchw4` | `[N][C/4][H][W][4]`: a final 4 or 8 is a block of channels |
    | `texture(w, h, nc)` | the texel `(w, h, n*C4 + c/4)`, lane `c%4` |
  }];
  let parameters = (ins
    ArrayRefParameter<"Axis", "axes, slowest first">:$order,
    "int64_t":$block,
    ArrayRefParameter<"unsigned", "axes in each texture coordinate, x first">:$coordinateRanks);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// Returns the layout spelled `name`, or null if there is none.
    static LayoutAttr fromName(MLIRContext *context, StringRef name);
    /// Returns the row-major layout with the given axes.
    static LayoutAttr getPlain(MLIRContext *context, ArrayRef<Axis> order);
    /// Parses the spelling alone, without the attribute's angle brackets.
    static LayoutAttr parseName(AsmParser &parser);
    std::string getName() const;

    bool isPlain() const { return getBlock() == 1; }
    bool isTexture() const { return !getCoordinateRanks().empty(); }
    bool has(Axis axis) const { return llvm::is_contained(getOrder(), axis); }

    /// The axis of each dimension of a value's type: storage order for a plain
    /// tensor, and logical order (n, c, i, d, h, w) for a packed one.
    SmallVector<Axis> getTypeAxes() const;
    /// The dimension of a value's type that holds `axis`, if there is one.
    std::optional<unsigned> getTypeDim(Axis axis) const;
    /// The axis whose neighbors are adjacent in memory, if there is any axis.
    std::optional<Axis> getContiguousAxis() const;
  }];
}

def DWConv_BoxAttr : DWConv_Attr<"Box", "box"> {
  let summary = "A count along each axis, 1 unless given";
  let description = [{ `#dwconv.box<c = 4, w = 2>` holds 8 elements. }];
  let parameters = (ins
    DefaultValuedParameter<"int64_t", "1">:$n,
    DefaultValuedParameter<"int64_t", "1">:$c,
    DefaultValuedParameter<"int64_t", "1">:$i,
    DefaultValuedParameter<"int64_t", "1">:$d,
    DefaultValuedParameter<"int64_t", "1">:$h,
    DefaultValuedParameter<"int64_t", "1">:$w);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

class DWConv_BoxParameter<string summary>
    : DefaultValuedParameter<"BoxAttr", "BoxAttr::get($_ctxt, 1, 1, 1, 1, 1, 1)", summary>;

def DWConv_BordersParameter : EnumParameter<DWConv_Borders> {
  let defaultValue = "Borders::Select";
}

def DWConv_ScheduleAttr : DWConv_Attr<"Schedule", "schedule"> {
  let summary = "How an op's work is shared among threads";
  let description = [{
    ```mlir
    #dwconv.schedule<strategy = direct, threads = 128,
                     tile = <c = 4, h = 2, w = 4>, unroll = <h = 3, w = 3>>
    ```
    gives each thread 4 channels of 2x4 pixels, and unrolls a 3x3 window. No
    count has to divide the shape. `docs/schedules.md` describes each field.
  }];
  let parameters = (ins
    EnumParameter<DWConv_Strategy>:$strategy,
    "int64_t":$threads,
    DWConv_BoxParameter<"outputs of one thread">:$tile,
    DWConv_BoxParameter<"distance between a tile's outputs">:$spacing,
    DWConv_BoxParameter<"tiles given to neighboring threads">:$block,
    DWConv_BoxParameter<"taps in one pass of the window's loops">:$unroll,
    DWConv_BordersParameter:$borders,
    DefaultValuedParameter<"bool", "false", "ask for the input before it is needed">:$prefetch);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def DWConv_MatrixShapeAttr : DWConv_Attr<"MatrixShape", "matrix_shape"> {
  let summary = "An MxK by KxN product of f16 into f32 that a subgroup performs";
  let parameters = (ins "int64_t":$m, "int64_t":$n, "int64_t":$k);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

class DWConv_TargetEnum<EnumInfo info, string member> : EnumParameter<info> {
  let defaultValue = "TargetSpec()." # member;
}

class DWConv_Limit<string member> : DefaultValuedParameter<"int64_t", "TargetSpec()." # member>;

def DWConv_TargetAttr : DWConv_Attr<"Target", "target"> {
  let summary = "The language, features and limits to compile for";
  let description = [{
    The defaults are the portable profile, which phones with Vulkan 1.1 meet.
    `name` identifies the profile or device in tuning databases and artifacts.
  }];
  let parameters = (ins
    DWConv_TargetEnum<DWConv_Language, "language">:$language,
    StringRefParameter<"profile or device", "\"portable\"">:$name,
    DWConv_TargetEnum<DWConv_Family, "family">:$family,
    DWConv_TargetEnum<DWConv_Feature, "features">:$features,
    DWConv_Limit<"maxThreads">:$max_threads,
    DWConv_Limit<"maxSharedBytes">:$max_shared_bytes,
    DWConv_Limit<"maxGrid">:$max_grid,
    DWConv_Limit<"maxTexture2D">:$max_texture2d,
    DWConv_Limit<"maxTexture3D">:$max_texture3d,
    DWConv_Limit<"maxBindingBytes">:$max_binding_bytes,
    DWConv_Limit<"maxBuffers">:$max_buffers,
    DWConv_Limit<"maxPushBytes">:$max_push_bytes,
    DWConv_Limit<"maxLoopIterations">:$max_loop_iterations,
    DWConv_Limit<"subgroupSize">:$subgroup_size,
    OptionalParameter<"MatrixShapeAttr">:$matrix);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool has(Feature feature) const { return bitEnumContainsAll(getFeatures(), feature); }
  }];
}

def DWConv_AbiAttr : DWConv_Attr<"Abi", "abi"> {
  let summary = "An engine's conventions for calling a kernel";
  let description = [{
    ```mlir
    #dwconv.abi<entry = "depthwise", bindings = {output = 0, input = 1},
                parameters = uniform, order = ["input_width", "input_height"]>
    ```
    Names are those of the kernel's arguments. `read_write` lists inputs to
    declare writable. `docs/targets.md` gives each language's defaults.
  }];
  let parameters = (ins
    OptionalParameter<"StringAttr">:$entry,
    OptionalParameter<"DictionaryAttr">:$bindings,
    OptionalParameter<"ArrayAttr">:$read_write,
    OptionalParameter<"std::optional<ParameterMode>">:$parameters,
    OptionalParameter<"ArrayAttr">:$order);
  let assemblyFormat = "`<` struct(params) `>`";
}

def DWConv_VariantAttr : DWConv_Attr<"Variant", "variant"> {
  let summary = "A kernel, when it may run, and over how many workgroups";
  let description = [{
    `grid` has three results. It and `guard` take the symbols of the dispatch.
    A variant with no guard always applies.
  }];
  let parameters = (ins
    "SymbolRefAttr":$kernel,
    "AffineMapAttr":$grid,
    OptionalParameter<"IntegerSetAttr">:$guard);
  let assemblyFormat = "`<` struct(params) `>`";
}

def DWConv_LayoutArrayAttr : TypedArrayAttrBase<DWConv_LayoutAttr, "array of layouts">;
def DWConv_VariantArrayAttr : TypedArrayAttrBase<DWConv_VariantAttr, "array of variants">;

#endif // DWCONV_DIALECT_ATTRIBUTES_TD
