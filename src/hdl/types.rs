//! The shapes of variables. Every one is a row of bits.

use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Type {
    pub width: usize,
    pub is_signed: bool,
    /// Whether an x or a z that is stored in it becomes 0.
    pub is_two_state: bool,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Scalar,
    /// The 64 bits of an `f64`. It must be a constant.
    Real,
    /// A vector or a memory.
    Array {
        bounds: Bounds,
        element: Rc<Type>,
        is_packed: bool,
    },
    /// The first field is highest.
    Struct(Vec<(String, Rc<Type>)>),
}

/// `[left:right]`. The element on the right is lowest.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub left: i128,
    pub right: i128,
}

/// What an expression's operands and its context agree on.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: usize,
    pub is_signed: bool,
    pub is_real: bool,
}

impl Bounds {
    pub fn count(self) -> usize {
        usize::try_from(self.left.abs_diff(self.right) + 1).unwrap_or(usize::MAX)
    }

    /// 1 if higher elements have greater indices, else -1.
    pub fn direction(self) -> i128 {
        if self.left >= self.right { 1 } else { -1 }
    }

    /// How many elements lie below the one with this index.
    pub fn position(self, index: i128) -> i128 {
        (index - self.right) * self.direction()
    }

    pub fn index(self, position: usize) -> i128 {
        self.right + position as i128 * self.direction()
    }
}

impl Size {
    pub const BIT: Self = Self::unsigned(1);
    pub const INTEGER: Self = Self { is_signed: true, ..Self::unsigned(32) };
    pub const REAL: Self = Self { width: 64, is_signed: true, is_real: true };

    pub const fn unsigned(width: usize) -> Self {
        Self { width, is_signed: false, is_real: false }
    }

    /// The size in which two operands meet.
    pub fn with(self, other: Self) -> Self {
        Self {
            width: self.width.max(other.width),
            is_signed: self.is_signed && other.is_signed,
            is_real: self.is_real || other.is_real,
        }
    }
}

impl Type {
    pub fn scalar(is_two_state: bool) -> Self {
        Self { width: 1, is_signed: false, is_two_state, form: Form::Scalar }
    }

    pub fn array(element: Self, bounds: Bounds, is_packed: bool) -> Self {
        Self {
            width: element.width.saturating_mul(bounds.count()),
            is_signed: false,
            is_two_state: element.is_two_state,
            form: Form::Array { bounds, element: Rc::new(element), is_packed },
        }
    }

    /// A vector whose lowest index is 0, or a real.
    pub fn of(size: Size, is_two_state: bool) -> Self {
        let bounds = Bounds { left: size.width as i128 - 1, right: 0 };
        let vector =
            Self { is_signed: size.is_signed, ..Self::array(Self::scalar(is_two_state), bounds, true) };
        if size.is_real { Self { form: Form::Real, is_two_state: true, ..vector } } else { vector }
    }

    pub fn size(&self) -> Size {
        Size { width: self.width, is_signed: self.is_signed, is_real: matches!(self.form, Form::Real) }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.form, Form::Array { is_packed: false, .. })
    }

    /// What selects one bit, such as `[3][0]`.
    pub fn path_to(&self, bit: usize) -> String {
        match &self.form {
            Form::Array { bounds, element, .. } => {
                format!("[{}]{}", bounds.index(bit / element.width), element.path_to(bit % element.width))
            }
            Form::Struct(_) => format!("[{bit}]"),
            Form::Scalar | Form::Real => String::new(),
        }
    }
}
