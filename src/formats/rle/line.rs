//! Patterns of one-dimensional rules. Their rows are the history, and the last is the present.

use super::{Header, body, bring_to_life};
use crate::base::text::excerpt;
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
    let header @ Header { width, height, line_number, .. } =
        &Header::read(text, "x = 5, y = 1, rule = W110")?;
    require!(
        *width <= WIDEST_ROW as u64,
        "line {line_number}: the pattern is {width} cells wide, and the limit is {WIDEST_ROW}"
    );
    let rule =
        header.rule.as_deref().map(elementary).transpose().map_err(|error| error.on_line(*line_number))?;
    let comment =
        text.lines().find_map(|line| line.trim().to_lowercase().strip_prefix(LARSSON)?.parse().ok());

    let mut words = vec![0; width.div_ceil(64) as usize];
    let final_row = header.read_runs(text, |row, cells| {
        if row == height - 1 {
            bring_to_life(&mut words, cells);
        }
    })?;
    let last_row = Row::from_words(words, *width as usize);
    if last_row.is_zero() {
        warnings.push(format!(
            "the last row, which is the one that runs, is empty; the header says y = {height}, and the pattern ends on row {}",
            final_row.saturating_add(1)
        ));
    }
    Ok(Pattern { rule: rule.or(comment.map(Rule::Larsson)), last_row })
}

fn elementary(rule: &str) -> Result<Rule> {
    let number = rule.split(':').next().and_then(|name| name.strip_prefix(['w', 'W'])?.parse().ok());
    let number = number.ok_or_else(|| {
        invalid!(
            "only one-dimensional rules run here, W0 to W255, not {}; `ludogate life` runs B/S rules",
            excerpt(rule)
        )
    })?;
    require!(
        !rule.contains(':'),
        "the rule {} has a bounded grid; remove what follows the colon and use --edge",
        excerpt(rule)
    );
    Ok(Rule::Elementary(number))
}

pub fn write(rule: Rule, rows: &[Row]) -> String {
    let size = format!("x = {}, y = {}", rows[0].len(), rows.len());
    let header = match (rule.number(), rule) {
        (None, Rule::Larsson(larsson)) => format!("#C Larsson {}\n{size}\n", String::from(larsson)),
        (number, _) => format!("{size}, rule = W{}\n", number.unwrap_or_default()),
    };
    header + &body(rows)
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
