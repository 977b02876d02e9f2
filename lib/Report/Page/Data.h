// What a page shows, as the JSON that web/model.js reads.

#ifndef BERTH_REPORT_PAGE_DATA_H
#define BERTH_REPORT_PAGE_DATA_H

#include "Report/Page/Page.h"

namespace berth::page {

/// It is ASCII without a '<', so it can neither end a script element nor start
/// a comment in one.
std::string encodeData(const Page &page);

} // namespace berth::page

#endif // BERTH_REPORT_PAGE_DATA_H
