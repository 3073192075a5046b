//! A list of things of one type, coded as edits to an earlier list.

use super::NetworkTick;
use super::dead_reckoning::Extrapolation;
use crate::Malformed;
use crate::bits::{Reader, Writer};

/// One bit for each field of a row, in the table's order.
pub type Mask = u32;

/// What `table!` makes from a list of fields.
pub trait Fields: Copy + Default {
    type Extrapolations: Copy + Default + AsRef<[Extrapolation]>;

    /// A type with no id of its own goes by its place in the list.
    fn id(&self, place: usize) -> u16;
    fn follow(extrapolations: &mut Self::Extrapolations, network_tick: NetworkTick, before: &Self, now: &Self);
    fn changes(old: &Row<Self>, new: &Row<Self>) -> Mask;
    fn write(old: &Row<Self>, new: &Row<Self>, network_tick: NetworkTick, mask: Mask, to: &mut Writer);
    fn read(row: &mut Row<Self>, network_tick: NetworkTick, mask: Mask, from: &mut Reader) -> Result<(), Malformed>;
    fn restore(row: &Row<Self>, network_tick: NetworkTick) -> Self;
}

macro_rules! table {
    (
        $type:ident $(by $($id:tt).+)?;
        continuous { $($($continuous:ident).+: $precision:ident),* }
        discrete { $($($discrete:ident).+),* }
    ) => {
        // A table with no id, or no continuous fields, leaves some of this idle.
        #[allow(unused_variables, unused_mut)]
        const _: () = {
            use $crate::bits::{Reader, Wire, Writer};
            use $crate::snapshot::{NetworkTick, dead_reckoning::*, table::*};

            const CONTINUOUS: &[Precision] = &[$($precision),*];

            fn raw(value: &$type) -> [i32; CONTINUOUS.len()] {
                [$(value.$($continuous).+.raw()),*]
            }

            impl Fields for $type {
                type Extrapolations = [Extrapolation; CONTINUOUS.len()];

                fn id(&self, place: usize) -> u16 {
                    let id = place as u16;
                    $(let id = self.$($id).+.into();)?
                    id
                }

                #[inline]
                fn follow(extrapolations: &mut Self::Extrapolations, network_tick: NetworkTick, before: &Self, now: &Self) {
                    let mut columns = extrapolations.iter_mut().zip(raw(before)).zip(raw(now));
                    $(if let Some(((extrapolation, before), now)) = columns.next() {
                        extrapolation.follow($precision, network_tick, before, now);
                    })*
                }

                #[inline]
                fn changes(old: &Row<Self>, new: &Row<Self>) -> Mask {
                    let extrapolations = old.extrapolations.iter().zip(&new.extrapolations).map(|(old, new)| old != new);
                    let discrete = [$(old.value.$($discrete).+ != new.value.$($discrete).+),*];
                    extrapolations.chain(discrete).enumerate().fold(0, |mask, (bit, changed)| mask | Mask::from(changed) << bit)
                }

                fn write(old: &Row<Self>, new: &Row<Self>, network_tick: NetworkTick, mut mask: Mask, to: &mut Writer) {
                    for ((precision, old), new) in CONTINUOUS.iter().zip(old.extrapolations).zip(new.extrapolations) {
                        if shift(&mut mask) {
                            new.write(*precision, network_tick, old, to);
                        }
                    }
                    $(if shift(&mut mask) {
                        new.value.$($discrete).+.write(to);
                    })*
                }

                fn read(row: &mut Row<Self>, network_tick: NetworkTick, mut mask: Mask, from: &mut Reader) -> Result<(), $crate::Malformed> {
                    for (precision, extrapolation) in CONTINUOUS.iter().zip(&mut row.extrapolations) {
                        if shift(&mut mask) {
                            *extrapolation = Extrapolation::read(*precision, network_tick, *extrapolation, from)?;
                        }
                    }
                    $(if shift(&mut mask) {
                        row.value.$($discrete).+ = Wire::read(from)?;
                    })*
                    $(row.value.$($id).+ = row.id.try_into().map_err(|_| $crate::Malformed)?;)?
                    if mask == 0 { Ok(()) } else { Err($crate::Malformed) }
                }

                fn restore(row: &Row<Self>, network_tick: NetworkTick) -> Self {
                    let mut value = row.value;
                    let mut extrapolations = row.extrapolations.iter();
                    $(value.$($continuous).+ = Quantity::from_raw(extrapolations.next().map_or(0, |extrapolation| extrapolation.at(network_tick)));)*
                    value
                }
            }
        };
    };
}

pub(super) use table;

/// Takes the next field's bit.
#[inline]
pub fn shift(mask: &mut Mask) -> bool {
    let changed = *mask & 1 != 0;
    *mask >>= 1;
    changed
}

#[derive(Clone, Copy, Default)]
pub struct Row<T: Fields> {
    pub id: u16,
    /// Its discrete fields. On the server the other fields are true too.
    pub value: T,
    pub extrapolations: T::Extrapolations,
    /// On the server, when any of it that travels last changed.
    changed: NetworkTick,
}

/// By id.
#[derive(Clone, Default)]
pub struct Table<T: Fields>(Vec<Row<T>>);

impl<T: Fields> Table<T> {
    /// The table that follows this one, when the truth is `values`.
    pub fn next(&self, network_tick: NetworkTick, values: &[T]) -> Self {
        let mut rows = Vec::with_capacity(values.len());
        let mut earlier = self.0.iter().peekable();
        for (place, value) in values.iter().enumerate() {
            let id = value.id(place);
            while earlier.next_if(|old| old.id < id).is_some() {}
            let old = earlier.next_if(|old| old.id == id);
            let mut row = Row {
                id,
                value: *value,
                extrapolations: old.map(|old| old.extrapolations).unwrap_or_default(),
                changed: network_tick,
            };
            T::follow(&mut row.extrapolations, network_tick, old.map_or(value, |old| &old.value), value);
            row.changed = old.filter(|old| T::changes(old, &row) == 0).map_or(network_tick, |old| old.changed);
            rows.push(row);
        }
        // Missiles' ids wrap round.
        rows.sort_unstable_by_key(|row| row.id);
        Self(rows)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|row| &row.value)
    }

    pub fn only(&self, mut wanted: impl FnMut(&T) -> bool) -> Self {
        Self(self.0.iter().filter(|row| wanted(&row.value)).copied().collect())
    }

    pub fn restore(&self, network_tick: NetworkTick) -> Vec<T> {
        self.0.iter().map(|row| T::restore(row, network_tick)).collect()
    }

    /// An edit is the gap to its id, then for a row of the baseline whether it is gone, then what changed.
    pub fn write(&self, network_tick: NetworkTick, baseline: &Self, baseline_tick: NetworkTick, to: &mut Writer) {
        let mut next_id = 0;
        let mut edit = |id: u16, to: &mut Writer| {
            to.flag(true);
            to.number(1, u32::from(id) - next_id);
            next_id = u32::from(id) + 1;
        };
        let mut earlier = baseline.0.iter().peekable();
        for row in self.0.iter().map(Some).chain([None]) {
            while let Some(gone) = earlier.next_if(|old| row.is_none_or(|row| old.id < row.id)) {
                edit(gone.id, to);
                to.flag(true);
            }
            let Some(row) = row else { break };
            match earlier.next_if(|old| old.id == row.id) {
                Some(_) if row.changed < baseline_tick => {}
                Some(old) => {
                    let mask = T::changes(old, row);
                    if mask != 0 {
                        edit(row.id, to);
                        to.flag(false);
                        write_mask(mask, to);
                        T::write(old, row, network_tick, mask, to);
                    }
                }
                None => {
                    edit(row.id, to);
                    let mask = T::changes(&Row::default(), row);
                    to.number(0, mask);
                    T::write(&Row::default(), row, network_tick, mask, to);
                }
            }
        }
        to.flag(false);
    }

    pub fn read(network_tick: NetworkTick, baseline: &Self, from: &mut Reader) -> Result<Self, Malformed> {
        let mut rows = Vec::with_capacity(baseline.0.len());
        let mut earlier = baseline.0.iter().copied().peekable();
        let mut next_id = 0;
        while from.flag()? {
            let id = u16::try_from(from.number(1)?.saturating_add(next_id)).map_err(|_| Malformed)?;
            next_id = u32::from(id) + 1;
            rows.extend(std::iter::from_fn(|| earlier.next_if(|old| old.id < id)));
            let (mut row, mask) = match earlier.next_if(|old| old.id == id) {
                Some(_) if from.flag()? => continue,
                Some(old) => (old, read_mask(from)?),
                None => (Row { id, ..Row::default() }, from.number(0)?),
            };
            T::read(&mut row, network_tick, mask, from)?;
            rows.push(row);
        }
        rows.extend(earlier);
        if rows.len() <= super::MOST_ROWS { Ok(Self(rows)) } else { Err(Malformed) }
    }
}

/// A bit for each field up to the last that changed, and after each that did, whether more follow.
fn write_mask(mut mask: Mask, to: &mut Writer) {
    while mask != 0 {
        let width = mask.trailing_zeros() + 1;
        mask >>= width;
        to.bits(width + 1, 0b10 | u32::from(mask != 0));
    }
}

fn read_mask(from: &mut Reader) -> Result<Mask, Malformed> {
    let mut mask = 0;
    for bit in 0..Mask::BITS {
        if from.flag()? {
            mask |= 1 << bit;
            if !from.flag()? {
                return Ok(mask);
            }
        }
    }
    Err(Malformed)
}
