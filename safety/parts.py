"""Every app that holds personal data has a `personal_data.py`, with two functions.

`export_data(member)` gives its keys of the export. `erase_data(member=)` runs under erasure's locks,
just before the member's row goes, and deals with whatever would not go with that row.
"""

import about.personal_data
import chat.personal_data
import contours.personal_data
import matching.personal_data
import members.personal_data
import notifications.personal_data
import safety.personal_data

PARTS = [
    members.personal_data,
    about.personal_data,
    contours.personal_data,
    matching.personal_data,
    chat.personal_data,
    notifications.personal_data,
    safety.personal_data,
]
