//! For tests and benchmarks: what no order can do to a sim.

mod alarm;
mod arrival;
mod disorder;
