// Stands for a tool with an MLIR of its own. It exits with the API version that
// the plugin answers with, where 0 is a refusal.

#include <dlfcn.h>
#include <stdint.h>

struct Info {
  uint32_t apiVersion;
  const void *name, *version, *callback;
};

int main(int argc, char **argv) {
  void *plugin = argc == 3 ? dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL) : 0;
  if (!plugin)
    return 9;
  return (int)((struct Info (*)(void))dlsym(plugin, argv[2]))().apiVersion;
}
