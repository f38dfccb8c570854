//! Fits the weights by gradient descent.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use comment_judge::fix::Action;
use comment_judge::judge::builtin::features::features;
use comment_judge::judge::builtin::weights::{QUESTIONS, Question, Row, Weights, logistic};
use comment_judge::rules::Rule;

use crate::corpus::Example;

const EPOCHS: usize = 60;
const LEARNING_RATE: f32 = 0.06;
/// A feature from fewer sources tells of one project's habits, and not of comments.
const MIN_SOURCES: usize = 3;

/// The answer that `example` should get: between 0 and 1 where maintainers differ, `None` where the question does not apply.
fn target(example: &Example, question: Question) -> Option<f32> {
    use Action::{Keep, Remove};
    let (keeps, removes) = (example.accept.contains(&Keep), example.accept.contains(&Remove));
    let is_story = matches!(example.rule, Some(Rule::History | Rule::Chatter));
    let yes_if = |condition: bool| Some(f32::from(condition));
    match question {
        Question::Needless if keeps && removes => Some(if example.accept[0] == Remove { 0.75 } else { 0.45 }),
        Question::Needless | Question::AcceptsRemoval => yes_if(removes),
        Question::Story if is_story && keeps => Some(0.4),
        Question::Story => yes_if(is_story),
        Question::Chatter if is_story => yes_if(example.rule == Some(Rule::Chatter)),
        Question::Banner if removes => yes_if(example.rule == Some(Rule::Banner)),
        Question::Chatter | Question::Banner => None,
        Question::AcceptsKeeping => yes_if(keeps),
    }
}

/// The invented reasons were written to look like noise, which is the mistake that costs most.
fn importance(example: &Example) -> f32 {
    match example.repo {
        Some(_) => 1.0,
        None if example.accept == [Action::Keep] => 3.5,
        None => 2.0,
    }
}

/// How strongly the weights are pulled towards zero. Stories are rare, so each of their signs must count for more.
fn penalty(question: Question) -> f32 {
    if question == Question::Story { 1.0 } else { 5.5 }
}

struct Sample {
    /// Each feature's place in the list of keys, and its value.
    features: Vec<(usize, f32)>,
    targets: [Option<f32>; QUESTIONS.len()],
    importance: f32,
}

/// The contents of `weights.bin`.
pub fn fit(examples: &[&Example]) -> Vec<u8> {
    let all_features: Vec<_> =
        examples.iter().map(|example| features(&example.comment.body, &example.comment)).collect();
    let mut sources: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
    for (example, features) in examples.iter().zip(&all_features) {
        for feature in features {
            sources.entry(feature.key).or_default().insert(example.repo.as_deref().unwrap_or(&example.comment.body));
        }
    }
    sources.retain(|_, sources| sources.len() >= MIN_SOURCES);
    let places: HashMap<u64, usize> = sources.keys().copied().zip(0..).collect();

    let mut samples = Vec::new();
    for (example, features) in examples.iter().zip(&all_features) {
        samples.push(Sample {
            features: features.iter().filter_map(|feature| Some((*places.get(&feature.key)?, feature.value))).collect(),
            targets: QUESTIONS.map(|question| target(example, question)),
            importance: importance(example),
        });
    }
    let rows: Vec<(u64, Row)> = sources.into_keys().zip(descend(&samples, places.len())).collect();
    Weights::encode(&rows)
}

/// Adam over all samples at once, so that the result does not depend on their order.
fn descend(samples: &[Sample], feature_count: usize) -> Vec<Row> {
    let mut weights = vec![Row::default(); feature_count];
    let (mut means, mut squares) = (weights.clone(), weights.clone());
    for epoch in 1..=EPOCHS {
        let rate = LEARNING_RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        let correction = (1.0 - 0.99_f32.powi(epoch as i32)).sqrt() / (1.0 - 0.9_f32.powi(epoch as i32));
        for (place, slopes) in gradient(samples, &weights).into_iter().enumerate() {
            for (question, slope) in slopes.into_iter().enumerate() {
                let (mean, square) = (&mut means[place][question], &mut squares[place][question]);
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.99 * *square + 0.01 * slope * slope;
                weights[place][question] -= rate * correction * *mean / (square.sqrt() + 1e-6);
            }
        }
    }
    weights
}

fn gradient(samples: &[Sample], weights: &[Row]) -> Vec<Row> {
    let penalties = QUESTIONS.map(penalty);
    let mut gradient: Vec<Row> = weights.iter().map(|row| std::array::from_fn(|at| penalties[at] * row[at])).collect();
    for sample in samples {
        let mut sums = Row::default();
        for &(place, value) in &sample.features {
            add_scaled(&mut sums, &weights[place], value);
        }
        let errors: Row =
            std::array::from_fn(|at| sample.targets[at].map_or(0.0, |target| logistic(sums[at]) - target));
        for &(place, value) in &sample.features {
            add_scaled(&mut gradient[place], &errors, value * sample.importance);
        }
    }
    gradient
}

fn add_scaled(sums: &mut Row, row: &Row, factor: f32) {
    for (sum, number) in sums.iter_mut().zip(row) {
        *sum += number * factor;
    }
}
