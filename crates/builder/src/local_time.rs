//! Times as builders read them.

use std::time::SystemTime;

use jiff::ZonedDateTime;

pub(crate) fn local_time(time: SystemTime) -> String {
    ZonedDateTime::try_from(time).map(|time| time.strftime("%F %T").to_string()).unwrap_or_default()
}
