//! Pure software: no file, no hardware and no printing.

pub mod barrington;
pub mod cellular;
pub mod game;
pub mod larsson;
pub mod life;
pub mod semigroup;
pub mod tetris;
