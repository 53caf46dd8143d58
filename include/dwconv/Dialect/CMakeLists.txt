dwconv_tablegen(Base.td
  Dialect.h.inc -gen-dialect-decls
  Dialect.cpp.inc -gen-dialect-defs)
dwconv_tablegen(Attributes.td
  Enums.h.inc -gen-enum-decls
  Enums.cpp.inc -gen-enum-defs
  Attributes.h.inc "-gen-attrdef-decls -attrdefs-dialect=dwconv"
  Attributes.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=dwconv")
dwconv_tablegen(Types.td
  Types.h.inc "-gen-typedef-decls -typedefs-dialect=dwconv"
  Types.cpp.inc "-gen-typedef-defs -typedefs-dialect=dwconv")
foreach(group IN ITEMS Ops DispatchOps KernelOps LegalOps)
  dwconv_tablegen(${group}.td
    ${group}.h.inc -gen-op-decls
    ${group}.cpp.inc -gen-op-defs)
endforeach()
