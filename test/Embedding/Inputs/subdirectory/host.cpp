// A host that needs dwconv's dialect alone.

#include "dwconv/Dialect/Layout.h"

int main() {
  mlir::MLIRContext context;
  context.loadDialect<mlir::dwconv::DWConvDialect>();
  llvm::outs() << mlir::dwconv::LayoutAttr::fromName(&context, "nchw4") << '\n';
  return 0;
}
