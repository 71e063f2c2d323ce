//! Groups of cases, and how their results add up to a verdict and a score.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// How a contest arranges a problem's cases. By default there are no groups, and every case counts.
#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    /// `None` for a pass-fail problem.
    pub goal: Option<Goal>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    HighScore,
    LowScore,
}

#[derive(Clone, Debug)]
pub struct Group {
    /// Empty for the root.
    pub name: String,
    /// In the order in which they are judged.
    pub members: Vec<Member>,
    pub stops_at_failure: bool,
    /// The earlier groups in which every case must pass in full, or else this one is not judged.
    pub requires: Vec<String>,
    pub grading: Grading,
    /// The group's possible scores.
    pub range: RangeInclusive<f64>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into the problem's cases.
    Case(usize, CaseScoring),
    Group(Group),
}

/// What a case scores, unless its checker gives points.
#[derive(Clone, Copy, Debug)]
pub struct CaseScoring {
    /// The score of a passing case. `None` if the checker must supply it.
    pub passed: Option<f64>,
    pub failed: f64,
    /// A checker's points have to be from zero to `passed`.
    pub caps_points: bool,
}

#[derive(Clone, Debug)]
pub enum Grading {
    Standard(StandardGrading),
    /// Graded by the package's own grader, which gets these arguments.
    Custom(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StandardGrading {
    pub verdict: VerdictRule,
    pub score: ScoreRule,
    /// Whatever the verdict rule says, one accepted member makes the group accepted.
    pub accepts_any: bool,
    pub ignores_sample: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreRule {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every case passes with its full score, and otherwise zero.
    AllOrNothing(f64),
}

impl Default for Scoring {
    fn default() -> Self {
        Self { root: Group::new("", Vec::new()), goal: None }
    }
}

impl Scoring {
    pub fn has_groups(&self) -> bool {
        !self.root.members.is_empty()
    }

    /// The best possible score, if it is known.
    pub fn best_score(&self) -> Option<f64> {
        let best = match self.goal? {
            Goal::HighScore => *self.root.range.end(),
            Goal::LowScore => *self.root.range.start(),
        };
        best.is_finite().then_some(best)
    }

    /// The groups at the top, with the secret cases split into their subtasks.
    pub fn subtasks(&self) -> Vec<&Group> {
        let is_split = |group: &Group| {
            group.name == "secret" && group.subgroups().count() == group.members.len()
        };
        let parts =
            |group| if is_split(group) { Group::subgroups(group).collect() } else { vec![group] };
        self.root.subgroups().filter(|group| !group.members.is_empty()).flat_map(parts).collect()
    }
}

impl CaseScoring {
    pub const NOTHING: Self = Self::of(0.0);

    pub const fn of(points: f64) -> Self {
        Self { passed: Some(points), failed: 0.0, caps_points: false }
    }
}

impl Group {
    /// A group that stops at its first failure and takes that verdict.
    pub fn new(name: &str, members: Vec<Member>) -> Self {
        Self {
            name: name.to_owned(),
            members,
            stops_at_failure: true,
            requires: Vec::new(),
            grading: Grading::Standard(StandardGrading::default()),
            range: f64::NEG_INFINITY..=f64::INFINITY,
        }
    }

    /// A group for each name that the cases give, in the order in which the names first occur.
    pub fn by_name<'a>(cases: impl Iterator<Item = (&'a str, CaseScoring)>) -> Vec<Self> {
        let (mut groups, mut positions) = (Vec::new(), HashMap::new());
        for (index, (name, scoring)) in cases.enumerate() {
            let at = *positions.entry(name).or_insert(groups.len());
            if at == groups.len() {
                groups.push(Self::new(name, Vec::new()));
            }
            groups[at].members.push(Member::Case(index, scoring));
        }
        groups
    }

    pub fn scored_by(self, score: ScoreRule) -> Self {
        Self {
            grading: Grading::Standard(StandardGrading { score, ..StandardGrading::default() }),
            ..self
        }
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(..) => None,
        })
    }

    /// The indices of the group's cases, including those of its subgroups.
    pub fn cases(&self) -> Vec<usize> {
        let cases = |member: &Member| match member {
            Member::Case(index, _) => vec![*index],
            Member::Group(group) => group.cases(),
        };
        self.members.iter().flat_map(cases).collect()
    }
}
