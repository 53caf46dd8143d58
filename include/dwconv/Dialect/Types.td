// The types of the dwconv dialect.

#ifndef DWCONV_DIALECT_TYPES_TD
#define DWCONV_DIALECT_TYPES_TD

include "dwconv/Dialect/Attributes.td"

def DWConv_PackedType : DWConv_Type<"Packed", "packed"> {
  let summary = "tensor in a blocked or texture layout";
  let description = [{
    `!dwconv.packed<1x6x8x8xf16, nchw4>` holds six channels in two blocks. The
    shape is logical, in the order n, c, i, d, h, w, whatever the layout's.

    This is not a tensor with an encoding, because upstream drops encodings
    silently. Upstream ops reject this type instead.
  }];
  let parameters = (ins
    ArrayRefParameter<"int64_t">:$shape, "Type":$elementType, "LayoutAttr":$layout);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The row-major tensor that holds the same logical values.
    RankedTensorType getLogicalType() const {
      return RankedTensorType::get(getShape(), getElementType());
    }
  }];
}

def DWConv_TextureType : DWConv_Type<"Texture", "texture"> {
  let summary = "four-channel image, as a kernel sees it";
  let description = [{ `!dwconv.texture<3, f16>` is a 3D rgba16f image. }];
  let parameters = (ins "unsigned":$rank, "Type":$elementType);
  let assemblyFormat = "`<` $rank `,` $elementType `>`";
  let genVerifyDecl = 1;
}

def DWConv_Element : AnyTypeOf<[F32, F16, BF16, I32, I16, I8]>;
def DWConv_Plain : RankedTensorOf<[DWConv_Element]>;
def DWConv_Tensor : AnyTypeOf<[DWConv_Plain, DWConv_PackedType]>;
def DWConv_Scalar : AnyTypeOf<[F32, I32]>;

#endif // DWCONV_DIALECT_TYPES_TD
