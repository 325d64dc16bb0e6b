//! Golly's run-length format. Under a one-dimensional rule its rows are the history, the last the present.

use itertools::Itertools;

use crate::base::text::{excerpt, lines};
use crate::base::{Result, invalid, require};
use crate::solvers::cellular::{Row, Rule, WIDEST_ROW};

/// Golly has no name for most of Larsson's rules, so they go in a comment.
const LARSSON: &str = "#c larsson ";

#[derive(Debug)]
pub struct Pattern {
    pub rule: Option<Rule>,
    pub last_row: Row,
}

pub fn read(text: &str, warnings: &mut Vec<String>) -> Result<Pattern> {
    let mut body = lines(text, '#');
    let (number, line) = body
        .next()
        .ok_or_else(|| invalid!("there is no pattern; an RLE file starts like x = 5, y = 1, rule = W110"))?;
    let (width, height, rule) = header(line).map_err(|error| error.on_line(number))?;
    let comment =
        text.lines().find_map(|line| line.trim().to_lowercase().strip_prefix(LARSSON)?.parse().ok());
    let mut pen = Pen { width, height, words: vec![0; width.div_ceil(64)], ..Pen::default() };
    let mut symbols =
        body.flat_map(|(number, line)| line.chars().map(move |symbol| (number, symbol))).peekable();
    while let Some((number, symbol)) = symbols.next_if(|&(_, symbol)| symbol != '!') {
        pen.read(symbol).map_err(|error| error.on_line(number))?;
    }
    require!(
        symbols.peek().is_some(),
        "the pattern has no ! at its end, so the file may be cut short; if it is whole, add one"
    );
    if pen.words.iter().all(|&word| word == 0) {
        warnings.push(format!(
            "the last row, which is the one that runs, is empty; the header says y = {height}, and the pattern ends on row {}",
            pen.row.saturating_add(1)
        ));
    }
    Ok(Pattern { rule: rule.or(comment.map(Rule::Larsson)), last_row: Row::from_words(pen.words, width) })
}

/// Draws the last row of a pattern.
#[derive(Default)]
struct Pen {
    width: usize,
    height: usize,
    words: Vec<u64>,
    column: usize,
    row: usize,
    /// The number before the next symbol.
    count: Option<usize>,
    /// Whether `.` or `A` has been seen. Golly writes those for many states, among which `B` is the third.
    has_lettered_states: bool,
    has_capital_b: bool,
}

impl Pen {
    fn read(&mut self, symbol: char) -> Result<()> {
        if symbol.is_whitespace() {
            return Ok(());
        }
        if let Some(digit) = symbol.to_digit(10) {
            self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
            return Ok(());
        }
        self.has_lettered_states |= matches!(symbol, '.' | 'A' | 'a');
        self.has_capital_b |= symbol == 'B';
        require!(
            !(self.has_lettered_states && self.has_capital_b),
            "beside . and A, B is a third state, and only patterns of two states run"
        );
        let run = self.count.take().unwrap_or(1);
        let start = self.column;
        self.column = start.saturating_add(run);
        match symbol.to_ascii_lowercase() {
            '$' => {
                self.column = 0;
                self.row = self.row.saturating_add(run);
            }
            'b' | '.' => {}
            'o' | 'a' => {
                let Self { width, height, .. } = *self;
                require!(
                    self.column <= width && self.row < height,
                    "a live cell lies outside the {width} x {height} of the header; correct the header"
                );
                if self.row == height - 1 {
                    (start..self.column).for_each(|cell| self.words[cell / 64] |= 1 << (cell % 64));
                }
            }
            _ => {
                return Err(invalid!(
                    "{symbol:?} is not part of a two-state pattern, which has b, o, $ and !"
                ));
            }
        }
        Ok(())
    }
}

fn header(line: &str) -> Result<(usize, usize, Option<Rule>)> {
    let compact: String = line.split_whitespace().collect::<String>().to_lowercase();
    let (sizes, rule) =
        compact.split_once(",rule=").map_or((&*compact, None), |(sizes, rule)| (sizes, Some(rule)));
    let size = |key: &str| sizes.split(',').find_map(|part| part.strip_prefix(key)?.parse::<u64>().ok());
    let (width, height) = size("x=")
        .zip(size("y="))
        .ok_or_else(|| invalid!("{} is not a header such as x = 5, y = 1, rule = W110", excerpt(line)))?;
    require!(width <= WIDEST_ROW as u64, "the pattern is {width} cells wide, and the limit is {WIDEST_ROW}");
    let rule = rule.map(|rule| {
        require!(
            !rule.contains(':'),
            "the rule {} has a bounded grid; remove what follows the colon and use --edge",
            excerpt(rule)
        );
        let number = rule.strip_prefix('w').and_then(|number| number.parse().ok());
        number.map(Rule::Elementary).ok_or_else(|| {
            invalid!("only one-dimensional rules run, W0 to W255, not {}", excerpt(&rule.to_uppercase()))
        })
    });
    Ok((width as usize, height as usize, rule.transpose()?))
}

pub fn write(rule: Rule, rows: &[Row]) -> String {
    let size = format!("x = {}, y = {}", rows[0].len(), rows.len());
    let mut text = match (rule.number(), rule) {
        (None, Rule::Larsson(larsson)) => format!("#C Larsson {}\n{size}\n", String::from(larsson)),
        (number, _) => format!("{size}, rule = W{}\n", number.unwrap_or_default()),
    };
    let symbols = |row: &Row| {
        let dead_tail = row.cells().rev().take_while(|alive| !alive).count();
        row.cells().take(row.len() - dead_tail).map(|alive| if alive { 'o' } else { 'b' }).collect_vec()
    };
    let mut column = 0;
    for (count, symbol) in
        Itertools::intersperse(rows.iter().map(symbols), vec!['$']).flatten().chain(['!']).dedup_with_count()
    {
        let item = if count == 1 { symbol.into() } else { format!("{count}{symbol}") };
        if column + item.len() > 70 {
            (text, column) = (text + "\n", 0);
        }
        (text, column) = (text + &item, column + item.len());
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solvers::cellular::Larsson;

    fn last_row(text: &str) -> String {
        read(text, &mut Vec::new())
            .map_or_else(|error| error.to_string(), |pattern| pattern.last_row.to_string())
    }

    #[test]
    fn patterns_read_as_golly_reads_them() {
        assert_eq!(last_row("#C note\nx=5,y=1,rule=W110\n2ob\no!"), "11010");
        assert_eq!(last_row("X = 2, Y = 4\nO3$BO!"), "01");
        assert!(last_row("x=1,y=1,rule=B3/S23\no!").contains("only one-dimensional"));
        assert!(last_row("x=1,y=1\n\n2o!").starts_with("line 3"));
        assert!(last_row("x=7,y=2\n3.A$7B!").contains("third state"));
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn patterns_are_read_back(number: u8, is_larsson: bool, cells in proptest::collection::vec(any::<[bool; 2]>(), 1..200)) {
            let rule = if is_larsson { Rule::Larsson(Larsson { ahead: 2, behind: number % 5 }) } else { Rule::Elementary(number) };
            let rows = [0, 1].map(|row| cells.iter().map(|column| column[row]).collect::<Row>());
            let pattern = read(&write(rule, &rows), &mut Vec::new()).unwrap();
            prop_assert_eq!(pattern.rule, Some(rule));
            prop_assert_eq!(&pattern.last_row, &rows[1]);
        }
    }
}
