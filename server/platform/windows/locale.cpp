#include "server/platform/locale.h"

#include <clocale>
#include <memory>
#include <string>

namespace spvflow::platform {
namespace {

struct PreviousLocale {
  std::string name;
  int threading;
};

}  // namespace

// msvcrt.dll has one locale for all threads, which must then stay as it is.
ClassicLocale::ClassicLocale() {
  const char* name = std::setlocale(LC_CTYPE, nullptr);
  if (!name || name == std::string_view("C")) return;
  auto previous = std::make_unique<PreviousLocale>();
  previous->name = name;
  previous->threading = ::_configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  if (previous->threading == -1) return;
  std::setlocale(LC_CTYPE, "C");
  previous_ = previous.release();
}

ClassicLocale::~ClassicLocale() {
  const std::unique_ptr<PreviousLocale> previous(static_cast<PreviousLocale*>(previous_));
  if (!previous) return;
  std::setlocale(LC_CTYPE, previous->name.c_str());
  ::_configthreadlocale(previous->threading);
}

}  // namespace spvflow::platform
