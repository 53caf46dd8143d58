// Makes a context, and reads a module into it.

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Compiler/Registration.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::dwconv;

std::unique_ptr<MLIRContext> dwconv::createContext() {
  DialectRegistry registry;
  registerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  return context;
}

/// Returns text as MLIR's lexer takes it: in UTF-8, with no byte order mark.
static std::unique_ptr<llvm::MemoryBuffer>
normalizeEncoding(std::unique_ptr<llvm::MemoryBuffer> buffer) {
  StringRef text = buffer->getBuffer();
  ArrayRef<char> bytes(text.data(), text.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(bytes) &&
      llvm::convertUTF16ToUTF8String(bytes, converted))
    text = converted;
  else if (!text.consume_front("\xEF\xBB\xBF"))
    return buffer;
  return llvm::MemoryBuffer::getMemBufferCopy(text,
                                              buffer->getBufferIdentifier());
}

OwningOpRef<ModuleOp>
dwconv::parseBuffer(std::unique_ptr<llvm::MemoryBuffer> buffer,
                    llvm::SourceMgr &sources, MLIRContext &context) {
  // MLIR parses a source manager's first buffer, and `sources` may have others.
  buffer = normalizeEncoding(std::move(buffer));
  llvm::SourceMgr alone;
  alone.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(buffer->getMemBufferRef()), SMLoc());
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  return parseSourceFile<ModuleOp>(alone, &context);
}

OwningOpRef<ModuleOp> dwconv::parseFile(StringRef path,
                                        llvm::SourceMgr &sources,
                                        MLIRContext &context) {
  // Bytecode keeps its resources at their alignment within the file.
  constexpr auto kResourceAlignment = llvm::Align::Constant<64>();
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> buffer =
      llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                         /*RequiresNullTerminator=*/true,
                                         kResourceAlignment);
  if (!buffer) {
    emitError(UnknownLoc::get(&context))
        << "cannot read '" << path << "': " << buffer.getError().message();
    return nullptr;
  }
  return parseBuffer(std::move(*buffer), sources, context);
}
