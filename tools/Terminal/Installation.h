// Where Berth's other files are. They are found from the running program, so an
// installed copy can be moved.

#ifndef BERTH_TERMINAL_INSTALLATION_H
#define BERTH_TERMINAL_INSTALLATION_H

#include <string>

namespace berth::terminal {

/// The folder of the running program, with links followed. Empty if the system
/// does not say.
std::string programFolder();

/// Where a reader finds a page of the manual, such as "importing.md".
std::string manualPage(const std::string &page);

/// The name with the version: "berth 0.1.0".
std::string versionText();

} // namespace berth::terminal

#endif // BERTH_TERMINAL_INSTALLATION_H
