//! Reads and checks queries of `N` numbers, bare or labelled.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};

pub type Res<T> = Result<T, Box<dyn std::error::Error>>;
type In = BufReader<io::Stdin>;
type Out = BufWriter<io::StdoutLock<'static>>;

pub struct Form<const N: usize> {
    /// Name, least value, and a coordinate's side.
    pub fields: [(&'static str, i64, Option<usize>); N],
    /// Words that name the next field.
    pub labels: &'static [(&'static str, usize)],
    /// Skipped before a query or after a label.
    pub filler: &'static str,
    pub prompts: &'static [&'static str],
}

impl<const N: usize> Form<N> {
    pub fn run(&self, answer: impl Fn([i64; N], &mut Out) -> Res<()>) {
        let (mut input, mut out) = (In::new(io::stdin()), Out::new(io::stdout().lock()));
        let asks = !self.prompts.is_empty() && io::stdin().is_terminal();
        let mut done = 0;
        let mut all = || -> Res<()> {
            while let Some(query) = self.read(&mut input, &mut out, asks)? {
                answer(query, &mut out)?;
                done += 1;
                if asks {
                    break;
                }
            }
            Ok(out.flush()?)
        };
        let message = match all().map_err(|error| error.downcast::<io::Error>()) {
            Ok(()) if done == 0 => format!("empty input: a query is {N} numbers"),
            Err(Ok(error)) if error.kind() != io::ErrorKind::BrokenPipe => error.to_string(),
            Err(Err(error)) => format!("query {}: {error}", done + 1),
            _ => return,
        };
        let _ = (out.flush(), writeln!(io::stderr(), "error: {message}"));
        std::process::exit(2);
    }

    fn read(&self, input: &mut In, out: &mut Out, asks: bool) -> Res<Option<[i64; N]>> {
        let (mut query, mut given, mut field) = ([0; N], [false; N], 0);
        for count in 0..N {
            if asks {
                write!(out, "{}", self.prompts[count])?;
            }
            let (mut labelled, mut begun) = (false, count > 0);
            query[field] = loop {
                let name = self.fields[field].0;
                let word = match token(input, out)? {
                    Ok(_) if given[field] => Err(format!("{name} is given twice"))?,
                    Ok(value) => break value,
                    Err(word) => word,
                };
                let is = |known: &str| known.eq_ignore_ascii_case(&word);
                match self.labels.iter().find(|label| is(label.0)) {
                    Some(label) if !labelled => (field, labelled) = (label.1, true),
                    None if is(self.filler) && (labelled || !begun) => {}
                    _ if is("") && !begun => return Ok(None),
                    _ if is("") => Err(format!("the input ends before {name}"))?,
                    _ => Err(format!("{name} must be a whole number up to 10^18, not {word:?}"))?,
                }
                begun = true;
            };
            given[field] = true;
            field = (field..N).chain(0..field).find(|&f| !given[f]).unwrap_or(0);
        }
        for ((name, min, side), value) in self.fields.into_iter().zip(query) {
            if side.is_none() && !(min..=10_i64.pow(18)).contains(&value) {
                Err(format!("{name} must be from {min} to 10^18, not {value}"))?;
            }
        }
        for ((name, min, side), value) in self.fields.into_iter().zip(query) {
            let max = side.map_or(value, |side| min + query[side] - 1);
            if !(min..=max).contains(&value) {
                Err(format!("{name} must be on the board, from {min} to {max}, not {value}"))?;
            }
        }
        Ok(Some(query))
    }
}

/// A number, or else a word, which is empty at the end.
fn token(input: &mut In, out: &mut Out) -> Res<Result<i64, String>> {
    let mut number = 0_u64;
    for (at, &byte) in input.buffer().iter().take(20).enumerate() {
        match (byte, number.try_into()) {
            (b'0'..=b'9', _) => number = number.wrapping_mul(10).wrapping_add(byte as u64 - 48),
            (b' ' | b'\n', Ok(number)) if at > 0 => {
                input.consume(at + 1);
                return Ok(Ok(number));
            }
            _ => break,
        }
    }
    let is_gap = |c: char| c.is_whitespace() || ",()=:\u{feff}".contains(c);
    let mut bytes = Vec::new();
    loop {
        if input.buffer().is_empty() {
            out.flush()?; // Someone may await an answer.
        }
        let end = input.by_ref().take(1).read_to_end(&mut bytes)? == 0;
        let text = String::from_utf8_lossy(&bytes);
        match text.strip_suffix(is_gap).or(end.then_some(&*text)) {
            Some("") if !end => bytes.clear(),
            Some(word) => return Ok(word.parse().or(Err(word.into()))),
            None if bytes.len() == 40 => return Ok(Err(format!("{text}..."))),
            None => {}
        }
    }
}
