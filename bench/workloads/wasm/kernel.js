// Runs a C kernel.
const { exports: kernel } = new WebAssembly.Instance(new WebAssembly.Module(workload.binary('kernel.wasm')));
print(`checksum ${kernel.run()}`);
