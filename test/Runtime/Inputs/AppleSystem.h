// The few declarations of Apple's system headers that metal-cpp names, so that
// the Metal back end can be type-checked on Linux. Nothing here can be linked.

#ifndef DWCONV_TEST_APPLESYSTEM_H
#define DWCONV_TEST_APPLESYSTEM_H

#include <cmath>
#include <cstddef>
#include <cstdint>

#define TARGET_OS_OSX 1

struct objc_object {};
using id = objc_object *;
using Class = struct objc_class *;
using SEL = struct objc_selector *;
using Protocol = objc_object;
using CFTimeInterval = double;
using CFStringRef = const struct __CFString *;
using IOSurfaceRef = struct __IOSurface *;
using dispatch_data_t = struct dispatch_data_s *;
using dispatch_queue_t = struct dispatch_queue_s *;
using kern_return_t = int;
using task_id_token_t = unsigned;

extern "C" {
void objc_msgSend();
void objc_msgSend_fpret();
void objc_msgSend_stret();
Class objc_lookUpClass(const char *name);
Protocol *objc_getProtocol(const char *name);
SEL sel_registerName(const char *name);
}

#endif // DWCONV_TEST_APPLESYSTEM_H
