#include "server/platform/locale.h"

#include <clocale>
#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace spvflow::platform {

ClassicLocale::ClassicLocale() {
  if (const auto classic = ::newlocale(LC_ALL_MASK, "C", nullptr)) previous_ = ::uselocale(classic);
}

ClassicLocale::~ClassicLocale() {
  if (previous_) ::freelocale(::uselocale(static_cast<locale_t>(previous_)));
}

}  // namespace spvflow::platform
