//! The runs that a board counts: all, or those of an arena, a difficulty or both.

use std::collections::BTreeSet;

use super::dialect::Value::{self, Text};
use crate::Course;

/// An arena and a difficulty, of which an empty one stands for any. The overall boards have a table
/// of their own, without those columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scope<'a>([&'a str; 2]);

impl<'a> Scope<'a> {
    pub(super) fn of(course: &'a Course) -> Self {
        Self([&course.arena, &course.difficulty].map(|id| id.as_deref().unwrap_or_default()))
    }

    /// Those that a run on this course counts for.
    pub(super) fn all_of(course: &'a Course) -> BTreeSet<Self> {
        let Self([arena, difficulty]) = Self::of(course);
        [["", ""], [arena, ""], ["", difficulty], [arena, difficulty]].map(Self).into()
    }

    pub(super) fn table(self) -> &'static str {
        self.unless_overall("parkour_course_scores").unwrap_or("parkour_scores")
    }

    /// The start of a list of columns, which [`values`](Self::values) fill.
    pub(super) fn columns(self) -> &'static str {
        self.unless_overall("arena, difficulty, ").unwrap_or_default()
    }

    /// The start of a `WHERE` clause, which [`values`](Self::values) fill.
    pub(super) fn condition(self) -> &'static str {
        self.unless_overall("arena = ? AND parkour_course_scores.difficulty = ? AND ")
            .unwrap_or_default()
    }

    pub(super) fn values(self) -> impl Iterator<Item = Value<'a>> {
        self.unless_overall(self.0).into_iter().flatten().map(Text)
    }

    fn unless_overall<T>(self, value: T) -> Option<T> {
        (self.0 != [""; 2]).then_some(value)
    }
}
