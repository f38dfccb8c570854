//! The trained model: one logistic regression for each question, over the same features.

use std::ops::Range;

use super::features::Feature;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Would a maintainer rather remove it than keep it?
    Needless,
    /// Does it tell of the change, or talk to the reader?
    Story,
    /// Given a story, is it talk rather than history?
    Chatter,
    /// Given a needless comment, is it a section label?
    Banner,
    AcceptsRemoval,
    AcceptsKeeping,
}

pub const QUESTIONS: [Question; 6] = [
    Question::Needless,
    Question::Story,
    Question::Chatter,
    Question::Banner,
    Question::AcceptsRemoval,
    Question::AcceptsKeeping,
];

/// One weight for each of [`QUESTIONS`].
pub type Row = [f32; QUESTIONS.len()];

const SLOTS: usize = 1 << 16;
const TAG_BYTES: usize = 4;
const SLOT_BYTES: usize = TAG_BYTES + 2 * QUESTIONS.len();
const EMPTY: [u8; TAG_BYTES] = [0; TAG_BYTES];
const STEPS_PER_UNIT: f32 = 2048.0;

/// A hash table that is read where it lies, so that nothing is loaded. A slot is a tag and a [`Row`] of `i16`.
#[derive(Clone, Copy)]
pub struct Weights<'a>(pub &'a [u8]);

static TRAINED: &[u8] = include_bytes!("weights.bin");

impl Weights<'_> {
    pub fn trained() -> Self {
        Self(TRAINED)
    }

    /// # Panics
    /// If the rows would fill more than three quarters of the table.
    pub fn encode(rows: &[(u64, Row)]) -> Vec<u8> {
        assert!(4 * rows.len() < 3 * SLOTS, "{} features are too many for the table", rows.len());
        let mut table = vec![0; SLOTS * SLOT_BYTES];
        for (key, row) in rows {
            let mut bytes = tag(*key).to_vec();
            for weight in row {
                bytes.extend(((weight * STEPS_PER_UNIT).round() as i16).to_le_bytes());
            }
            let slot = Weights(&table).slot(*key);
            table[slot].copy_from_slice(&bytes);
        }
        table
    }

    /// The slot that holds `key`, or the empty one where it belongs.
    fn slot(self, key: u64) -> Range<usize> {
        let mut index = (key >> 48) as usize;
        loop {
            let start = index % SLOTS * SLOT_BYTES;
            let found = &self.0[start..start + TAG_BYTES];
            if found == tag(key) || found == EMPTY {
                return start..start + SLOT_BYTES;
            }
            index += 1;
        }
    }

    /// All zero for a feature that training did not keep.
    fn row(self, key: u64) -> Row {
        let bytes = &self.0[self.slot(key)][TAG_BYTES..];
        std::array::from_fn(|at| f32::from(i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])) / STEPS_PER_UNIT)
    }

    pub fn answer(self, features: &[Feature]) -> Answers {
        let mut sums = Row::default();
        for feature in features {
            for (sum, weight) in sums.iter_mut().zip(self.row(feature.key)) {
                *sum += weight * feature.value;
            }
        }
        Answers(sums.map(logistic))
    }
}

fn tag(key: u64) -> [u8; TAG_BYTES] {
    ((key >> 16) as u32).max(1).to_le_bytes()
}

fn logistic(sum: f32) -> f32 {
    1.0 / (1.0 + (-sum).exp())
}

/// The chance of a yes to each question.
#[derive(Debug, Clone, Copy)]
pub struct Answers(Row);

impl std::ops::Index<Question> for Answers {
    type Output = f32;

    fn index(&self, question: Question) -> &f32 {
        &self.0[question as usize]
    }
}
