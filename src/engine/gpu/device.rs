//! Finding a GPU, and turning its failures into errors.

use crate::error::{Error, Result, printable};
use crate::limits::Limits;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

/// The most bytes that are copied to or from the device at once, which bounds the staging memory.
pub(super) const TRANSFER: u64 = 16 << 20;

/// Which GPU adapters may be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Adapters {
    Any,
    /// Only real GPUs, and no adapter that emulates one on the CPU.
    HardwareOnly,
    /// Any adapter, used as if it had no subgroups, so that tests cover the shader for those.
    #[cfg(test)]
    AnyWithoutSubgroups,
}

pub(super) struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub name: String,
    /// The adapter's smallest subgroup size, if it has subgroups that the shader can use.
    pub subgroup: Option<u32>,
    /// The first error that wgpu has reported through its callbacks.
    failure: Arc<OnceLock<String>>,
    /// The limits of the latest advance. Once they are reached, a device that does not answer is given up.
    pub limits: Limits,
}

impl Device {
    pub fn open(adapters: Adapters) -> Result<Self> {
        let missing = |reason: String| {
            Error::Device(format!(
                "no GPU can be used ({}); check its driver, or use the backend tiles",
                printable(&reason)
            ))
        };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let wish = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&wish)).map_err(|_| missing("no adapter was found".into()))?;
        let info = adapter.get_info();
        if adapters == Adapters::HardwareOnly
            && !matches!(info.device_type, wgpu::DeviceType::DiscreteGpu | wgpu::DeviceType::IntegratedGpu)
        {
            return Err(missing(format!("{} is no hardware", info.name)));
        }
        let required_features = adapter.features() & wgpu::Features::SUBGROUP;
        let has_subgroups =
            !required_features.is_empty() && (4..=super::shader::WORKGROUP).contains(&info.subgroup_min_size);
        #[cfg(test)]
        let has_subgroups = has_subgroups && adapters != Adapters::AnyWithoutSubgroups;
        let needs =
            wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&needs)).map_err(|error| missing(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost. {message}"))));
        Ok(Self {
            device,
            queue,
            name: printable(&info.name),
            subgroup: has_subgroups.then_some(info.subgroup_min_size),
            failure,
            limits: Limits::default(),
        })
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// Submits the commands that `record` encodes, and waits until they are done.
    pub fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.check()?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    /// Waits until the device has finished all submitted work.
    fn wait(&self) -> Result<()> {
        /// The time between checks of the limits. A submission takes about a hundredth of it.
        const PATIENCE: Duration = Duration::from_secs(2);
        loop {
            self.check()?;
            // wgpu has no error for a device that is lost during the wait, and panics.
            let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) };
            let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
            self.check()?;
            match polled.map_err(|_| self.failed("the device was lost"))? {
                Err(wgpu::PollError::Timeout) if self.limits.check().is_ok() => {}
                Err(wgpu::PollError::Timeout) => drop(self.failure.set("it did not answer in time".into())),
                polled => return polled.map(drop).map_err(|error| self.failed(&error.to_string())),
            }
        }
    }

    /// Returns an error if the device has reported a failure.
    fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |reason| Err(self.failed(reason)))
    }

    fn failed(&self, reason: &str) -> Error {
        let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
        Error::Device(format!(
            "the GPU {} failed: {}; use a smaller grid, or the backend tiles",
            self.name,
            printable(&reason)
        ))
    }

    /// Reads a buffer back from the device, and passes its words to `take` in pieces that are whole multiples of `unit`
    /// bytes.
    pub fn read(&self, source: &wgpu::Buffer, unit: u64, mut take: impl FnMut(&[u32])) -> Result<()> {
        let piece = (TRANSFER / unit).max(1) * unit;
        let staging =
            self.buffer(piece.min(source.size()), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        for start in (0..source.size()).step_by(piece as usize) {
            let length = piece.min(source.size() - start);
            self.run(|encoder| encoder.copy_buffer_to_buffer(source, start, &staging, 0, length))?;
            let (sender, mapped) = mpsc::channel();
            staging.map_async(wgpu::MapMode::Read, ..length, move |outcome| drop(sender.send(outcome)));
            self.wait()?;
            let view = mapped
                .try_recv()
                .ok()
                .and_then(|mapped| mapped.ok())
                .and_then(|()| staging.get_mapped_range(..length).ok());
            take(bytemuck::cast_slice(&view.ok_or_else(|| self.failed("its memory cannot be read"))?));
            staging.unmap();
        }
        Ok(())
    }
}
