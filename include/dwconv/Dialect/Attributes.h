// The attributes and enums of the dwconv dialect.

#ifndef DWCONV_DIALECT_ATTRIBUTES_H
#define DWCONV_DIALECT_ATTRIBUTES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/IntegerSet.h"

#include "dwconv/Dialect/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dwconv/Dialect/Attributes.h.inc"

#endif // DWCONV_DIALECT_ATTRIBUTES_H
