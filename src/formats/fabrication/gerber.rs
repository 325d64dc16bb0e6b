//! Reading a Gerber layer of flashes, straight lines and polygons. Whatever else could change the image is refused, never
//! passed over.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Figure, length, words};
use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};
use crate::electronics::drawing::{Point, Rect, point};

#[derive(Default)]
struct Plotter {
    /// Micrometres to the file's unit.
    unit: Option<f64>,
    /// The digits of a coordinate after its implied point.
    decimals: Option<i32>,
    /// Each as a figure around the origin.
    apertures: HashMap<u32, Figure>,
    aperture: Option<Figure>,
    at: Point,
    /// The contour that is being traced, while in a region.
    contour: Option<Vec<Point>>,
    figures: Vec<Figure>,
}

pub fn read(text: &str) -> Result<Vec<Figure>> {
    let mut plotter = Plotter::default();
    let mut commands =
        text.split('*').map(|command| command.trim_matches(|sign: char| sign == '%' || sign.is_whitespace()));
    for command in commands.by_ref() {
        if command == "M02" {
            require!(
                commands.all(str::is_empty),
                "it goes on after its end, M02; makers differ on what that means"
            );
            return Ok(plotter.figures);
        }
        plotter.obey(command).map_err(|error| error.at(excerpt(command)))?;
    }
    Err(invalid!("it does not end with M02, so it has been cut short; write the folder again"))
}

fn unsupported() -> Error {
    invalid!(
        "this cannot be checked; only flashes, straight lines and polygons can, with round, oval or rectangular apertures"
    )
}

impl Plotter {
    fn obey(&mut self, command: &str) -> Result<()> {
        let is_remark = ["G04", "TF", "TA", "TO", "TD"].iter().any(|start| command.starts_with(start));
        match command {
            _ if is_remark => {}
            "" | "LPD" | "G01" | "G75" => {}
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
            _ if command.starts_with("ADD") => self.define(&command["ADD".len()..])?,
            _ => self.operate(command.strip_prefix("G01").unwrap_or(command))?,
        }
        Ok(())
    }

    fn unit(&self) -> Result<f64> {
        self.unit.ok_or_else(|| invalid!("no unit has been given yet"))
    }

    /// `definition` is such as `10C,0.25`.
    fn define(&mut self, definition: &str) -> Result<()> {
        let (head, sizes) = definition.split_once(',').ok_or_else(unsupported)?;
        let digits = head.trim_end_matches(char::is_alphabetic);
        let unit = self.unit()?;
        let halves: Vec<i32> = sizes.split('X').map(|size| length(size, unit / 2.0)).try_collect()?;
        require!(halves.iter().all(|&half| half >= 0), "a size cannot be negative");
        let figure = match (&head[digits.len()..], &halves[..]) {
            ("C", &[radius]) => Figure { points: vec![Point::default()], radius },
            ("R", &[x, y]) => {
                Figure { points: Rect::centred(Point::default(), point(x, y)).outline(), radius: 0 }
            }
            ("O", &[x, y]) => {
                let focus = point(x - x.min(y), y - x.min(y));
                Figure { points: vec![focus * -1, focus], radius: x.min(y) }
            }
            _ => return Err(unsupported()),
        };
        self.apertures.insert(digits.parse().map_err(|_| unsupported())?, figure);
        Ok(())
    }

    /// A move, a line, a flash or the choice of an aperture.
    fn operate(&mut self, command: &str) -> Result<()> {
        let from = self.at;
        let mut code = None;
        for (letter, number) in words(command) {
            let step = || {
                Ok::<f64, Error>(
                    self.unit()?
                        / 10f64.powi(self.decimals.ok_or_else(|| invalid!("no format has been given yet"))?),
                )
            };
            match letter {
                _ if code.is_some() || !command.starts_with(char::is_alphabetic) || number.contains('.') => {
                    return Err(unsupported());
                }
                'X' => self.at.x = length(number, step()?)?,
                'Y' => self.at.y = -length(number, step()?)?,
                'D' => code = Some(number.parse::<u32>().map_err(|_| unsupported())?),
                _ => return Err(unsupported()),
            }
        }
        let aperture = self.aperture.clone().ok_or_else(|| invalid!("no aperture has been chosen yet"));
        match (code.ok_or_else(unsupported)?, &mut self.contour) {
            (1, Some(contour)) => {
                contour.extend(contour.is_empty().then_some(from).into_iter().chain([self.at]))
            }
            (1, None) => match aperture? {
                Figure { points, radius } if points.len() == 1 => {
                    self.figures.push(Figure { points: vec![from, self.at], radius })
                }
                _ => return Err(unsupported()),
            },
            (2, _) => self.close_contour(),
            (3, None) => {
                let Figure { points, radius } = aperture?;
                self.figures.push(Figure {
                    points: points.into_iter().map(|offset| self.at + offset).collect(),
                    radius,
                });
            }
            (number, _) => {
                self.aperture = Some(
                    self.apertures
                        .get(&number)
                        .cloned()
                        .ok_or_else(|| invalid!("there is no such aperture"))?,
                );
            }
        }
        Ok(())
    }

    fn close_contour(&mut self) {
        let points = self.contour.as_mut().map(std::mem::take).filter(|points| points.len() > 2);
        self.figures.extend(points.map(|points| Figure { points, radius: 0 }));
    }
}
