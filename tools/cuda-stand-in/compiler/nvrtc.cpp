// NVRTC by way of g++. A "CUBIN" is a shared object, cached beside this library by its source.
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "api.h"

struct _nvrtcProgram {
  std::string source, log, image;
};

namespace {

const std::string ARCHITECTURE_OPTION = "--gpu-architecture=sm_" + std::to_string(CAPABILITY);

std::string ownFolder() {
  Dl_info library;
  dladdr(reinterpret_cast<void*>(ownFolder), &library);
  std::string path = library.dli_fname;
  return path.substr(0, path.rfind('/'));
}

std::string readFile(const std::string& path) {
  std::string contents;
  if (FILE* file = fopen(path.c_str(), "re")) {
    char buffer[16384];
    while (size_t count = fread(buffer, 1, sizeof buffer, file)) contents.append(buffer, count);
    fclose(file);
  }
  return contents;
}

bool writeFile(const std::string& path, const std::string& contents) {
  FILE* file = fopen(path.c_str(), "we");
  if (!file) return false;
  bool complete = fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return fclose(file) == 0 && complete;
}

// A launch must know each kernel's parameters, which only the compiler can work out.
std::string withExports(const std::string& source) {
  const std::string marker = "extern \"C\" __global__ void ";
  std::string result = source + "\n";
  for (size_t at = source.find(marker); at != source.npos; at = source.find(marker, at)) {
    at += marker.size();
    result += "STAND_IN_EXPORT(" + source.substr(at, source.find('(', at) - at) + ")\n";
  }
  return result;
}

bool run(const std::vector<std::string>& command, const std::string& logPath) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, logPath.c_str(), O_WRONLY | O_CREAT,
                                   0644);
  pid_t child;
  int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) return false;
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

// Returns the compiler's messages. The object appears whole or not at all, as processes share it.
std::string compile(const std::string& source, const std::string& objectPath) {
  static std::atomic<int> compiles;
  std::string folder = ownFolder();
  std::string work = objectPath + "." + std::to_string(getpid()) + "." + std::to_string(compiles++);
  if (!writeFile(work + ".cpp", withExports(source))) return "cannot write " + work + ".cpp";
  bool compiled = run(
      {"g++", "-std=c++17", "-Og", "-pipe", "-shared", "-fPIC", "-fvisibility=hidden",
       "-fno-gnu-unique", "-fno-exceptions", "-fno-strict-aliasing", "-ffp-contract=off",
       "-fsanitize=alignment,bounds,signed-integer-overflow,integer-divide-by-zero",
       "-fsanitize=shift-exponent,float-cast-overflow", "-fno-sanitize-recover=all",
       "-Werror=return-type", "-nostdinc", "-include", folder + "/cuda_c.h", work + ".cpp",
       folder + "/sanitizers.o", "-nodefaultlibs", "-lm", "-lc", "-lgcc", "-o", work + ".so"},
      work + ".log");
  std::string log = readFile(work + ".log");
  if (compiled) rename((work + ".so").c_str(), objectPath.c_str());
  for (const char* suffix : {".cpp", ".log", ".so"}) unlink((work + suffix).c_str());
  return compiled || !log.empty() ? log : "the stand-in could not run g++";
}

}  // namespace

API nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = CUDA_MAJOR;
  *minor = 0;
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  *count = 1;
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  architectures[0] = CAPABILITY;
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*,
                                   int headerCount, const char* const*, const char* const*) {
  if (!source || headerCount != 0) return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram{source, "", ""};
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount,
                                    const char* const* options) {
  bool forThisCard = false;
  bool mayFuse = true;
  for (int i = 0; i < optionCount; i++) {
    forThisCard |= options[i] == ARCHITECTURE_OPTION;
    mayFuse &= strcmp(options[i], "--fmad=false") != 0;
  }
  // g++ would not fuse as a GPU does, and so would hide the option's absence.
  if (!forThisCard || mayFuse) {
    program->log = "the stand-in needs --fmad=false and " + ARCHITECTURE_OPTION;
    return NVRTC_ERROR_INVALID_OPTION;
  }
  const std::string& source = program->source;
  std::string path = ownFolder() + "/kernels/" + std::to_string(std::hash<std::string>()(source)) +
                     "-" + std::to_string(source.size());
  if (access(path.c_str(), R_OK) != 0) program->log = compile(source, path);
  program->image = readFile(path);
  return program->image.empty() ? NVRTC_ERROR_COMPILATION : NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  *size = program->log.size() + 1;
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  strcpy(log, program->log.c_str());
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  *size = program->image.size();
  return NVRTC_SUCCESS;
}

API nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image) {
  memcpy(image, program->image.data(), program->image.size());
  return NVRTC_SUCCESS;
}
