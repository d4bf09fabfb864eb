//! The GPU backend: the grid in two buffers on the device, and the submissions that step one buffer into the other.

use super::device::{Adapters, Device, TRANSFER};
use super::shader::{self, HALO, Layout};
use super::transfer::{DeviceGrid, Measures};
use crate::allowance::Allowance;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Area, Rect};
use crate::kernel::bits::Leaf;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::rule::{Edges, Rule};
use bytesize::ByteSize;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;
use wgpu::BufferUsages as Usage;

/// The target duration of a submission: far below any driver's watchdog timeout, and far above the cost of waiting for
/// it.
const SUBMISSION: Duration = Duration::from_millis(20);
/// The most dispatches in one submission. It bounds the command buffer on a grid so small that a dispatch takes no
/// time.
const MAX_DISPATCHES: u64 = 1024;
/// The longest side of a grid, since the shader's coordinates are signed 32-bit numbers.
const MAX_SIDE: u64 = 1 << 30;

pub(in crate::engine) struct Gpu {
    pub(super) device: Device,
    area: Area,
    pub(super) layout: Layout,
    alternates: bool,
    pipeline: wgpu::ComputePipeline,
    /// The grid is in `grids[current]`, and `bindings[current]` steps it into the other.
    grids: [wgpu::Buffer; 2],
    bindings: [wgpu::BindGroup; 2],
    current: usize,
    /// The uniform buffer that tells the shader how many generations to run, and whether from an odd one.
    span: wgpu::Buffer,
    /// A flag that the shader sets if a subgroup has idle lanes.
    faults: wgpu::Buffer,
    /// How many dispatches the next submission may have. It adapts so that one takes about [`SUBMISSION`].
    dispatches: u64,
    generation: BigUint,
    memory: u64,
    threads: usize,
    /// The population and the bounding box, cached from when they were last read back until the next step.
    measures: Option<Measures>,
}

impl Gpu {
    pub fn new(pattern: &Pattern, settings: &Settings, adapters: Adapters) -> Result<Self> {
        let device = Device::open(adapters)?;
        let grid = pattern.grid().expect("the backend was checked against the grid");
        let limits = device.device.limits();
        let room = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(u64::from(u32::MAX) * 4);
        let bytes = (4 * grid.width().div_ceil(32)).saturating_mul(grid.height());
        if bytes > room || grid.width().max(grid.height()) > MAX_SIDE {
            let (name, bytes, room) = (&device.name, ByteSize(bytes), ByteSize(room));
            return Err(Error::TooLarge(format!(
                "the grid takes {bytes}, but the GPU {name} holds {room} and 2^30 cells on a side; use the backend tiles"
            )));
        }
        let subgroup = device.subgroup;
        let mut engine = Self::build(device, pattern.rule(), grid.area(), grid.edges() == Edges::Torus, subgroup)?;
        if !engine.has_whole_subgroups()? {
            let Self { device, area, layout, .. } = engine;
            engine = Self::build(device, pattern.rule(), area, layout.wraps, None)?;
        }
        engine.memory = settings.memory();
        engine.threads = settings.threads();
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Compiles the shader and allocates the buffers, for an engine that holds no pattern yet.
    fn build(device: Device, rule: &Rule, area: Area, wraps: bool, subgroup: Option<u32>) -> Result<Self> {
        let programs = shader::Program::all(rule);
        let alternates = rule.alternates();
        let layout = Layout::new(area.size().map(|side| side as u32), wraps, subgroup, &programs);
        let source = wgpu::ShaderSource::Wgsl(shader::source(&programs, layout).into());
        let module = device.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        };
        let pipeline = device.device.create_compute_pipeline(&descriptor);

        let bytes = 4 * u64::from(layout.words()) * u64::from(layout.height);
        let grids = [(); 2].map(|()| device.buffer(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST));
        let span = device.buffer(16, Usage::UNIFORM | Usage::COPY_DST);
        let faults = device.buffer(4, Usage::STORAGE | Usage::COPY_SRC);
        let bindings = [0, 1].map(|from| {
            let buffers = [&grids[from], &grids[1 - from], &span].into_iter().chain(subgroup.map(|_| &faults));
            let entries: Vec<_> = (0..)
                .zip(buffers)
                .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
                .collect();
            device.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            })
        });
        device.run(|_| ())?;
        let generation = BigUint::ZERO;
        Ok(Self {
            device,
            area,
            layout,
            alternates,
            pipeline,
            grids,
            bindings,
            current: 0,
            span,
            faults,
            dispatches: 1,
            generation,
            memory: 0,
            threads: 1,
            measures: None,
        })
    }

    fn grid(&self) -> DeviceGrid<'_> {
        DeviceGrid { device: &self.device, buffer: &self.grids[self.current], layout: self.layout, area: self.area }
    }

    fn measures(&mut self) -> Result<Measures> {
        match self.measures {
            Some(known) => Ok(known),
            None => Ok(*self.measures.insert(self.grid().measure()?)),
        }
    }

    /// Runs the shader for no generations, and returns whether all its subgroups were full. No driver promises that,
    /// and a shuffle from an idle lane gives an undefined value.
    fn has_whole_subgroups(&mut self) -> Result<bool> {
        let mut is_sound = true;
        self.submit(1, 0)?;
        self.device.read(&self.faults, 4, |faults| is_sound = faults == [0])?;
        Ok(is_sound)
    }

    /// Runs `dispatches` dispatches of `generations` generations each, and waits for them. If there are several,
    /// `generations` must be even, since all of them are told the same starting parity.
    fn submit(&mut self, dispatches: u64, generations: u32) -> Result<()> {
        let from_odd = u32::from(self.alternates && self.generation.bit(0));
        self.device.queue.write_buffer(&self.span, 0, bytemuck::cast_slice(&[generations, from_odd]));
        let [across, down] = self.layout.workgroups();
        let columns = (across * down).min(self.device.device.limits().max_compute_workgroups_per_dimension);
        self.device.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for _ in 0..dispatches {
                pass.set_bind_group(0, &self.bindings[self.current], &[]);
                pass.dispatch_workgroups(columns, (across * down).div_ceil(columns), 1);
                self.current = 1 - self.current;
            }
        })?;
        self.generation += dispatches * u64::from(generations);
        self.measures = None;
        Ok(())
    }
}

impl Engine for Gpu {
    fn backend(&self) -> Backend {
        Backend::Gpu
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.generation = pattern.generation().clone();
        self.measures = None;
        self.grid().upload(pattern.tree())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        self.device.limits = limits.clone();
        while self.generation < *target {
            let began = Instant::now();
            let remaining = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
            let dispatches = (remaining / u64::from(HALO)).clamp(1, self.dispatches);
            self.submit(dispatches, remaining.min(HALO.into()) as u32)?;
            let affordable = dispatches as f64 * SUBMISSION.div_duration_f64(began.elapsed());
            self.dispatches = (affordable as u64).clamp(1, MAX_DISPATCHES.min(2 * self.dispatches));
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        2 * TRANSFER
    }

    fn set_memory(&mut self, bytes: u64) {
        self.memory = bytes;
    }

    fn tree(&mut self) -> Result<Tree> {
        self.grid().download(&Allowance::new(Some(self.memory), &Limits::default(), Some(self.threads)))
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.measures()?.population.into())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        Ok(self.measures()?.bounds.to_rect())
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        Ok((self.grids[0].size() / size_of::<Leaf>() as u64).into())
    }
}
