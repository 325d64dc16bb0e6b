//! Patterns of Life, with Golly's bounded grids.

use super::{Header, body, bring_to_life};
use crate::base::text::excerpt;
use crate::base::{Result, invalid, require};
use crate::solvers::cellular::Row;
use crate::solvers::life::{Edge, Field, Rule, Size, Universe};

#[derive(Debug)]
pub struct Pattern {
    pub cells: Field,
    /// The rule as the file writes it. It is parsed only if it is to run, so that `--rule` can replace an unknown
    /// one.
    rule: Option<String>,
    /// What follows the colon of the rule, likewise.
    grid: Option<String>,
    /// Where the top left cell lies, from the middle of a bounded grid.
    position: Option<[i64; 2]>,
}

pub fn read(text: &str) -> Result<Pattern> {
    refuse_other_formats(text)?;
    let header = Header::read(text, "x = 3, y = 3, rule = B3/S23")?;
    // Golly writes an empty pattern as 0 by 0.
    let size = Size::checked(header.width.max(1), header.height.max(1))
        .map_err(|error| error.on_line(header.line_number))?;
    let mut rows = vec![vec![0; size.width.div_ceil(64)]; size.height];
    let named = header.rule.as_deref().or_else(|| comments(text).find_map(|line| line.strip_prefix("#r ")));
    let (rule, grid) = named.and_then(|rule| rule.split_once(':')).unzip();
    let rule = rule.or(named).filter(|rule| !rule.is_empty());
    let drawn = header.read_runs(text, |row, cells| bring_to_life(&mut rows[row as usize], cells));
    // A rule of more states explains the symbols that cannot be read.
    drawn.map_err(|error| rule.and_then(|rule| rule.parse::<Rule>().err()).unwrap_or(error))?;
    Ok(Pattern {
        cells: Field::of_rows(rows.into_iter().map(|words| Row::from_words(words, size.width)).collect()),
        rule: rule.map(String::from),
        grid: grid.map(String::from),
        position: comments(text).find_map(position),
    })
}

/// The comment lines above the header.
fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('#'))
}

/// From a line such as `#CXRLE Pos=-3,4 Gen=10`.
fn position(comment: &str) -> Option<[i64; 2]> {
    let place =
        comment.strip_prefix("#CXRLE")?.split_whitespace().find_map(|word| word.strip_prefix("Pos="))?;
    let (x, y) = place.split_once(',')?;
    Some([x.parse().ok()?, y.parse().ok()?])
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let first = text.trim_start().lines().next().unwrap_or_default().trim();
    let format = match first {
        _ if first.starts_with("[M2]") => "Golly's macrocell format",
        _ if first.starts_with("#Life 1.0") => "the format Life 1.05 or 1.06",
        _ if first.starts_with('!')
            || !first.is_empty() && first.chars().all(|cell| ".O*".contains(cell)) =>
        {
            "the plaintext format"
        }
        _ => return Ok(()),
    };
    Err(invalid!("this pattern is in {format}; open it in Golly, and save it as RLE"))
}

impl Pattern {
    pub fn rule(&self) -> Result<Option<Rule>> {
        self.rule.as_deref().map(str::parse).transpose()
    }

    /// The bounded grid that the file names, if it names one.
    pub fn grid(&self) -> Result<Option<(Size, Edge)>> {
        self.grid.as_deref().map(bounded_grid).transpose()
    }

    /// The pattern on a grid: where the file puts it if that is the file's own grid, and else in the middle, as in Golly.
    pub fn on(&self, size: Size) -> Result<Field> {
        let own = self.cells.size();
        require!(
            size.holds(own),
            "the pattern takes {own} cells, but the grid has {size}; give a larger --size"
        );
        let is_own_grid = matches!(self.grid(), Ok(Some((named, _))) if named == size);
        let centred = [own.width, own.height].map(|side| -(side as i64 / 2));
        let [x, y] = self.position.filter(|_| is_own_grid).unwrap_or(centred);
        let corner =
            [(x, size.width, own.width), (y, size.height, own.height)].map(|(offset, side, taken)| {
                usize::try_from(offset.saturating_add(side as i64 / 2))
                    .ok()
                    .filter(|&first| first <= side - taken)
            });
        match corner {
            [Some(left), Some(top)] => Ok(self.cells.placed(size, [left, top])),
            _ => Err(invalid!(
                "at Pos={x},{y} the pattern lies outside its grid of {size}; remove the line #CXRLE"
            )),
        }
    }
}

/// From text such as `T64,48` for a torus, or `P20` for a plane of 20 by 20.
fn bounded_grid(text: &str) -> Result<(Size, Edge)> {
    let refusal = |kind: &str| {
        invalid!("the grid {} is {kind}; give --size, and --edge wrap or dead, in its place", excerpt(text))
    };
    let mut letters = text.chars();
    let edge = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
        Some('T') => Edge::Wrap,
        Some('P') => Edge::Dead,
        Some('K') => return Err(refusal("a Klein bottle")),
        Some('C') => return Err(refusal("a cross-surface")),
        Some('S') => return Err(refusal("a sphere")),
        _ => return Err(refusal("unknown")),
    };
    if text.contains(['+', '-']) {
        return Err(refusal("a shifted torus"));
    }
    let sides: Option<Vec<u64>> = letters.as_str().split(',').map(|side| side.parse().ok()).collect();
    match sides.unwrap_or_default()[..] {
        [0] | [0, _] | [_, 0] => Err(refusal("infinite")),
        [side] => Ok((Size::checked(side, side)?, edge)),
        [width, height] => Ok((Size::checked(width, height)?, edge)),
        _ => Err(refusal("unknown")),
    }
}

/// The whole field, on a bounded grid on which Golly goes on just as we would.
pub fn write(Universe { rule, size: Size { width, height }, edge }: Universe, field: &Field) -> String {
    let shape = if edge == Edge::Wrap { 'T' } else { 'P' };
    format!("x = {width}, y = {height}, rule = {rule}:{shape}{width},{height}\n{}", body(field.rows()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn on_its_grid(text: &str) -> Result<String> {
        let pattern = read(text)?;
        pattern.rule()?;
        let size = pattern.grid()?.map_or(Size { width: 4, height: 3 }, |(size, _)| size);
        Ok(pattern.on(size)?.to_string().trim().replace('\n', "/"))
    }

    #[test]
    fn a_pattern_lies_where_golly_puts_it() {
        assert_eq!(on_its_grid("#N Two\nx = 2, y = 1\n2o! and a remark").unwrap(), "..../.##./....");
        assert_eq!(on_its_grid("#CXRLE Pos=-1,0 Gen=9\nx=1,y=1,rule=b3/s23:t3,2\no!").unwrap(), ".../#..");
        assert_eq!(on_its_grid("#CXRLE Pos=-100,0\nx=1,y=1\no!").unwrap(), "..../..#./....");
        assert_eq!(on_its_grid("x = 0, y = 0, rule = B3/S23:P2\n!").unwrap(), "../..");
        assert_eq!(read("#r 23/36\nx=1,y=1\no!").unwrap().rule().unwrap().unwrap().to_string(), "B36/S23");
    }

    #[test]
    fn what_cannot_run_is_refused_by_name() {
        for (text, words) in [
            ("x=1,y=1,rule=B3/S23:K8*,8\no!", "Klein bottle"),
            ("x=1,y=1,rule=B3/S23:T8+1,8\no!", "shifted torus"),
            ("x=1,y=1,rule=B3/S23:T0,8\no!", "infinite"),
            ("x=3,y=1,rule=345/2/4\nABC!", "Generations"),
            ("x=3,y=1,rule=LifeHistory\n.CD!", "\"LifeHistory\""),
            ("x=1,y=1,rules=B36/S23\no!", "no place in a header"),
            ("x=5,y=1\n5o!", "a larger --size"),
            ("x=70000,y=1\no!", "too large"),
            ("#CXRLE Pos=1,0\nx=2,y=1,rule=B3/S23:T4\n2o!", "outside its grid"),
            ("[M2] (golly 4.2)\n#R B3/S23\n$$..*$", "macrocell"),
            ("#Life 1.06\n0 -1\n", "Life 1.05"),
            ("!Name: Glider\n.O.\n..O\nOOO\n", "plaintext"),
            ("x=3,y=3\nbo$2bo$3o", "cut short"),
        ] {
            let complaint = on_its_grid(text).unwrap_err().to_string();
            assert!(complaint.contains(words), "{complaint}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn fields_are_read_back(width in 1..150usize, height in 1..9usize, seed: u64) {
            let size = Size { width, height };
            let field = Field::noise(size, seed);
            let text = write(Universe { rule: Rule::CONWAY, size, edge: Edge::Dead }, &field);
            let pattern = read(&text).unwrap();
            prop_assert_eq!(pattern.grid().unwrap(), Some((size, Edge::Dead)));
            prop_assert_eq!(pattern.on(size).unwrap(), field);
            prop_assert!(text.lines().all(|line| line.len() <= 70));
        }
    }
}
