//! Reading a Gerber layer: flashes, lines, arcs and polygons, dark or cleared. Whatever else could change the image is
//! refused, never passed over.

use std::collections::HashMap;
use std::f64::consts::TAU;

use itertools::Itertools;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::apertures::{self, Macros};
use super::{Figure, length, steps_around, words};
use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};
use crate::electronics::area::Area;
use crate::electronics::drawing::{Point, Rect, point};

/// These bound the memory and the time that a layer takes. Each clearing is held against all that came before it.
const MOST_CORNERS: usize = 1 << 23;
const MOST_CLEARINGS: usize = 1000;

/// What a layer leaves on the board.
#[derive(Default)]
pub struct Plot {
    pub figures: Vec<Figure>,
    /// The ends of each line and each arc that was drawn.
    pub strokes: Vec<[Point; 2]>,
    /// The bounds of each flash, which may have left several figures.
    pub flashes: Vec<Rect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Interpolation {
    #[default]
    Straight,
    Clockwise,
    Anticlockwise,
}

#[derive(Default)]
struct Plotter {
    /// Micrometres to the file's unit.
    unit: Option<f64>,
    /// The digits of a coordinate after its implied point.
    decimals: Option<i32>,
    macros: Macros,
    /// Each as figures around the origin.
    apertures: HashMap<u32, Vec<Figure>>,
    aperture: Option<u32>,
    interpolation: Interpolation,
    at: Point,
    /// The contour that is being traced, while in a region.
    contour: Option<Vec<Point>>,
    /// The figures that are to be taken away, while the polarity is clear.
    cleared: Option<Vec<Figure>>,
    clearings: usize,
    corners: usize,
    plot: Plot,
}

pub fn read(text: &str) -> Result<Plot> {
    let mut plotter = Plotter::default();
    let mut has_ended = false;
    for block in text.split('%') {
        let mut commands = block.split('*').map(str::trim).filter(|command| !command.is_empty()).peekable();
        if let Some(name) = commands.next_if(|first| first.starts_with("AM")) {
            plotter.macros.insert(name["AM".len()..].into(), commands.by_ref().map(String::from).collect());
        }
        for command in commands {
            require!(!has_ended, "it goes on after its end, M02; makers differ on what that means");
            has_ended = command == "M02";
            plotter.obey(command).map_err(|error| error.at(excerpt(command)))?;
        }
    }
    require!(has_ended, "it does not end with M02, so it has been cut short; write the folder again");
    Ok(plotter.plot)
}

fn unsupported() -> Error {
    invalid!("this cannot be checked; only flashes, polygons, and lines and arcs with a round aperture can")
}

impl Plotter {
    fn obey(&mut self, command: &str) -> Result<()> {
        let is_remark = ["G04", "TF", "TA", "TO", "TD"].iter().any(|start| command.starts_with(start));
        match command {
            _ if is_remark => {}
            "G75" => {}
            "LPD" | "M02" => self.end_clearing()?,
            "LPC" => _ = self.cleared.get_or_insert_default(),
            "MOMM" => self.unit = Some(1000.0),
            "MOIN" => self.unit = Some(25_400.0),
            "G36" => self.contour = Some(Vec::new()),
            "G37" => {
                self.close_contour();
                self.contour = None;
            }
            _ if command.starts_with("FSLAX") => {
                let formats = command["FSLAX".len()..].split_once('Y').filter(|(x, y)| x == y);
                self.decimals =
                    Some(formats.and_then(|(x, _)| x.get(1..)?.parse().ok()).ok_or_else(unsupported)?);
            }
            _ if command.starts_with("ADD") => {
                let definition = &command["ADD".len()..];
                let template = definition.trim_start_matches(|digit: char| digit.is_ascii_digit());
                let number =
                    definition[..definition.len() - template.len()].parse().map_err(|_| unsupported())?;
                self.apertures.insert(number, apertures::figures(template, self.unit()?, &self.macros)?);
            }
            _ => self.operate(command)?,
        }
        require!(
            self.corners <= MOST_CORNERS,
            "the layer has over {MOST_CORNERS} corners, which is the limit"
        );
        Ok(())
    }

    fn unit(&self) -> Result<f64> {
        self.unit.ok_or_else(|| invalid!("no unit has been given yet"))
    }

    fn coordinate(&self, number: &str) -> Result<i32> {
        let decimals = self.decimals.ok_or_else(|| invalid!("no format has been given yet"))?;
        length(number, self.unit()? / 10f64.powi(decimals))
    }

    fn aperture(&self) -> Result<&[Figure]> {
        Ok(&self.apertures[&self.aperture.ok_or_else(|| invalid!("no aperture has been chosen yet"))?])
    }

    /// A move, a line, an arc or a flash, or the choice of an aperture or of how to draw.
    fn operate(&mut self, command: &str) -> Result<()> {
        let from = self.at;
        let (mut code, mut centre) = (None, from);
        for (letter, number) in words(command) {
            match (letter, number) {
                _ if code.is_some() || !command.starts_with(char::is_alphabetic) || number.contains('.') => {
                    return Err(unsupported());
                }
                ('G', "01") => self.interpolation = Interpolation::Straight,
                ('G', "02") => self.interpolation = Interpolation::Clockwise,
                ('G', "03") => self.interpolation = Interpolation::Anticlockwise,
                ('X', _) => self.at.x = self.coordinate(number)?,
                ('Y', _) => self.at.y = -self.coordinate(number)?,
                ('I', _) => centre.x = from.x + self.coordinate(number)?,
                ('J', _) => centre.y = from.y - self.coordinate(number)?,
                ('D', _) => code = Some(number.parse::<u32>().map_err(|_| unsupported())?),
                _ => return Err(unsupported()),
            }
        }
        match code {
            None if ["G01", "G02", "G03"].contains(&command) => {}
            None => return Err(unsupported()),
            Some(1) => self.draw(from, centre)?,
            Some(2) => self.close_contour(),
            Some(3) if self.contour.is_none() => {
                let figures = self.aperture()?.to_vec();
                let bounds = figures.iter().map(Figure::bounds).reduce(Rect::joined);
                self.plot
                    .flashes
                    .extend(bounds.filter(|_| self.cleared.is_none()).map(|bounds| bounds.moved(self.at)));
                for Figure { points, radius } in figures {
                    self.add(Figure {
                        points: points.into_iter().map(|offset| self.at + offset).collect(),
                        radius,
                    });
                }
            }
            Some(number) => {
                require!(self.apertures.contains_key(&number), "there is no such aperture");
                self.aperture = Some(number);
            }
        }
        Ok(())
    }

    fn draw(&mut self, from: Point, centre: Point) -> Result<()> {
        let way = match self.interpolation {
            Interpolation::Straight => vec![from, self.at],
            turn => arc([from, self.at], centre, turn == Interpolation::Clockwise)?,
        };
        if let Some(contour) = &mut self.contour {
            self.corners += way.len();
            contour.extend(&way[usize::from(!contour.is_empty())..]);
            return Ok(());
        }
        let radius = match self.aperture()? {
            [Figure { points, radius }] if points.len() == 1 => *radius,
            _ => return Err(unsupported()),
        };
        way.into_iter().tuple_windows().for_each(|(a, b)| self.add(Figure { points: vec![a, b], radius }));
        self.plot.strokes.extend(self.cleared.is_none().then_some([from, self.at]));
        Ok(())
    }

    fn add(&mut self, figure: Figure) {
        self.corners += figure.points.len();
        self.cleared.as_mut().unwrap_or(&mut self.plot.figures).push(figure);
    }

    fn close_contour(&mut self) {
        if let Some(points) = self.contour.as_mut().map(std::mem::take).filter(|points| points.len() > 2) {
            self.add(Figure { points, radius: 0 });
        }
    }

    /// Takes what has been cleared out of all the figures before it.
    fn end_clearing(&mut self) -> Result<()> {
        let Some(cleared) = self.cleared.take() else { return Ok(()) };
        self.clearings += 1;
        require!(
            self.clearings <= MOST_CLEARINGS,
            "the layer changes its polarity over {MOST_CLEARINGS} times, which is the limit"
        );
        let rectangle = |Rect { min, max }: Rect| {
            Rectangle::from_corners([min.x, min.y].map(i64::from), [max.x, max.y].map(i64::from))
        };
        let tree = RTree::bulk_load(
            cleared
                .iter()
                .map(|figure| GeomWithData::new(rectangle(figure.bounds()), figure.polygon()))
                .collect(),
        );
        let left = std::mem::take(&mut self.plot.figures).into_iter().flat_map(|figure| {
            let near = tree.locate_in_envelope_intersecting(rectangle(figure.bounds()).envelope());
            let near = near.map(|found| found.data.clone()).collect_vec();
            if near.is_empty() {
                return vec![figure];
            }
            let (whole, taken) = (Area::of([figure.polygon()]), Area::of(near));
            if whole.within(&taken).piece_count() == 0 {
                vec![figure]
            } else {
                apertures::polygons(&whole.minus(&taken))
            }
        });
        self.plot.figures = left.collect();
        Ok(())
    }
}

/// Points along an arc. If its ends are the same, it is a whole circle.
fn arc([from, to]: [Point; 2], centre: Point, is_clockwise: bool) -> Result<Vec<Point>> {
    const MOST_SKEW: f64 = 20.0;
    let radius = centre.distance_to(from);
    require!(
        (centre.distance_to(to) - radius).abs() <= MOST_SKEW,
        "the ends of this arc are not equally far from its centre"
    );
    // With y running down, angles grow clockwise.
    let [start, end] = [from, to].map(|at| f64::from(at.y - centre.y).atan2(f64::from(at.x - centre.x)));
    let sense = if is_clockwise { 1.0 } else { -1.0 };
    let turn = if from == to { TAU } else { (sense * (end - start)).rem_euclid(TAU) };
    let steps = (f64::from(steps_around(radius)) * turn / TAU).ceil();
    let between = (1..steps as u32).map(|step| {
        let angle = start + sense * turn * f64::from(step) / steps;
        centre + point((radius * angle.cos()).round() as i32, (radius * angle.sin()).round() as i32)
    });
    Ok(itertools::chain!([from], between, [to]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each of some places in millimetres, with y running up, whether a layer has copper there.
    fn covers<const N: usize>(commands: &str, places: [[f64; 2]; N]) -> [bool; N] {
        let plot = read(&format!("%FSLAX43Y43*%%MOMM*%{commands}M02*")).unwrap();
        let locator = Area::of(plot.figures.iter().map(Figure::polygon)).locator();
        places.map(|[x, y]| locator.piece_at(point((x * 1000.0) as i32, (-y * 1000.0) as i32)).is_some())
    }

    #[test]
    fn an_arc_goes_the_way_that_it_is_told() {
        let quarter = |sense: &str| format!("%ADD10C,0.2*%D10*X1000Y0D02*G75*{sense}*X0Y1000I-1000J0D01*");
        let places = [[0.707, 0.707], [-0.707, -0.707], [0.5, 0.5]];
        assert_eq!(covers(&quarter("G03"), places), [true, false, false]);
        assert_eq!(covers(&quarter("G02"), places), [false, true, false]);
        assert_eq!(
            covers("G36*X1000Y0D02*G03X1000Y0I-1000J0D01*G37*", [[0.0, 0.9], [0.8, 0.8]]),
            [true, false]
        );
    }

    #[test]
    fn a_clearing_takes_only_from_what_came_before_it() {
        let commands = "%ADD10R,4X4*%%ADD11C,2*%%ADD12C,1*%D10*X0Y0D03*%LPC*%D11*X0Y0D03*%LPD*%D12*X0Y0D03*";
        assert_eq!(
            covers(commands, [[0.1, 0.1], [0.0, 0.75], [1.5, 1.5], [2.1, 0.0]]),
            [true, false, true, false]
        );
    }

    #[test]
    fn a_macro_is_worked_out_turned_and_exposed() {
        let commands = "%AMBAR*0 a bar with a hole*$3=$1/2*21,1,$1,1,$3,0,$2*1,0,0.5,0,$3*%%ADD10BAR,4X90*%D10*X10000Y0D03*";
        assert_eq!(
            covers(commands, [[10.0, 3.5], [13.0, 0.0], [10.0, 2.0], [10.0, -1.0]]),
            [true, false, false, false]
        );
    }

    #[test]
    fn what_could_change_the_image_unseen_is_refused() {
        for commands in [
            "%LMX*%",
            "%SRX2Y2I1J1*%",
            "G74*",
            "%AMM*6,0,0,5,1,1,2,1,6,0*%%ADD10M*%",
            "%ADD10C,1*%D10*G02*X5000Y0I1000J0D01*",
        ] {
            assert!(read(&format!("%FSLAX43Y43*%%MOMM*%{commands}M02*")).is_err(), "{commands}");
        }
    }
}
