//! Plots that take one line of text.

/// `height` is from 0 to 1.
fn bar(height: f64) -> char {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    BARS[((height * 7.0).round() as usize).min(7)]
}

/// A bar for each value, from the lowest to the highest.
pub fn trend(values: &[f64]) -> String {
    let (low, high) =
        values.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    values
        .iter()
        .map(|value| bar(if high > low { (value - low) / (high - low) } else { 0.5 }))
        .collect()
}

/// How far the plot reaches to either side of zero, and its two halves. The last bar of each also has
/// the few values beyond it, so that one outlier does not flatten the rest.
pub fn histogram(values: &[f64]) -> Option<(f64, [String; 2])> {
    const BARS_A_SIDE: usize = 12;
    let mut sizes = Vec::from_iter(values.iter().map(|it| it.abs()));
    sizes.sort_by(f64::total_cmp);
    let reach = *sizes.get(sizes.len() * 19 / 20)?;
    let mut counts = [[0_u32; BARS_A_SIDE]; 2];
    for value in values {
        let at = (value.abs() / reach * BARS_A_SIDE as f64) as usize;
        counts[usize::from(*value > 0.0)][at.min(BARS_A_SIDE - 1)] += 1;
    }
    counts[0].reverse();
    let most = f64::from(*counts.as_flattened().iter().max()?);
    let draw = |count: u32| if count == 0 { ' ' } else { bar(f64::from(count) / most) };
    Some((reach, counts.map(|side| side.into_iter().map(draw).collect())))
}
