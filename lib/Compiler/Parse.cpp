// Makes a context, and reads a module into it.

#include "dwconv/Artifact/Artifact.h"
#include "dwconv/Compiler/Compile.h"
#include "dwconv/Compiler/Registration.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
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

static llvm::SourceMgr viewAsSource(const llvm::MemoryBuffer &buffer) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(buffer.getMemBufferRef()), SMLoc());
  return source;
}

/// Returns the length of the string literal that `text` starts with.
static size_t measureString(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// MLIR's parser recurses at each bracket, and would overflow its stack.
static LogicalResult verifyNesting(const llvm::MemoryBuffer &buffer,
                                   MLIRContext &context) {
  constexpr size_t kMaxNesting = 100;
  constexpr StringLiteral kOpeners = "([{<";
  constexpr StringLiteral kClosers = ")]}>";
  std::string expected;
  for (StringRef text = buffer.getBuffer(); !text.empty();) {
    size_t length = 1;
    if (text.starts_with("//"))
      length = text.find_first_of("\r\n");
    else if (text.starts_with("\""))
      length = measureString(text);
    else if (text.starts_with("->") || text.starts_with("<="))
      length = 2;
    else if (size_t kind = kOpeners.find(text[0]); kind != StringRef::npos)
      expected.push_back(kClosers[kind]);
    else if (expected.ends_with(text[0]))
      expected.pop_back();
    if (expected.size() > kMaxNesting) {
      auto [line, column] = viewAsSource(buffer).getLineAndColumn(
          SMLoc::getFromPointer(text.begin()));
      return emitError(FileLineColLoc::get(
                 &context, buffer.getBufferIdentifier(), line, column))
             << "expected at most " << kMaxNesting
             << " open brackets, got more";
    }
    text = text.substr(length);
  }
  return success();
}

/// Returns `buffer` as MLIR's parser can take it, or null after an error.
static std::unique_ptr<llvm::MemoryBuffer>
checkSource(std::unique_ptr<llvm::MemoryBuffer> buffer, MLIRContext &context) {
  if (artifact::hasMagic(llvm::arrayRefFromStringRef(buffer->getBuffer()))) {
    emitError(UnknownLoc::get(&context))
        << "expected MLIR, got an artifact in '"
        << buffer->getBufferIdentifier() << "'";
    return nullptr;
  }
  buffer = normalizeEncoding(std::move(buffer));
  if (!isBytecode(*buffer) && failed(verifyNesting(*buffer, context)))
    return nullptr;
  return buffer;
}

std::unique_ptr<llvm::MemoryBuffer> dwconv::readSource(StringRef path,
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
  return checkSource(std::move(*buffer), context);
}

static OwningOpRef<ModuleOp>
parseSource(std::unique_ptr<llvm::MemoryBuffer> buffer,
            llvm::SourceMgr &sources, MLIRContext &context) {
  if (!buffer)
    return nullptr;
  // MLIR parses a source manager's first buffer, and `sources` may have others.
  llvm::SourceMgr alone = viewAsSource(*buffer);
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  return parseSourceFile<ModuleOp>(alone, &context);
}

OwningOpRef<ModuleOp>
dwconv::parseBuffer(std::unique_ptr<llvm::MemoryBuffer> buffer,
                    llvm::SourceMgr &sources, MLIRContext &context) {
  return parseSource(checkSource(std::move(buffer), context), sources, context);
}

OwningOpRef<ModuleOp> dwconv::parseFile(StringRef path,
                                        llvm::SourceMgr &sources,
                                        MLIRContext &context) {
  return parseSource(readSource(path, context), sources, context);
}
