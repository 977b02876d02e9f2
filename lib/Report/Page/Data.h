// What a page shows, as the JSON that web/model.js reads.

#ifndef BERTH_REPORT_PAGE_DATA_H
#define BERTH_REPORT_PAGE_DATA_H

#include "Report/Page/Page.h"

namespace berth::page {

/// Writes the data in a form that is safe within a script element.
void writeData(const Page &page, std::ostream &out);

} // namespace berth::page

#endif // BERTH_REPORT_PAGE_DATA_H
