// TypeScript 5.9 transpiles marked's source to ES5, and type-checks it against the ES5 library.

(() => {
  const source = TEXTS['marked.esm.js'];
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: { target: ts.ScriptTarget.ES5, module: ts.ModuleKind.CommonJS, downlevelIteration: true },
  });
  workload.report('transpiled', outputText);

  const files = { '/lib.d.ts': TEXTS['lib.es5.d.ts'], '/marked.ts': source };
  const host = {
    getSourceFile: (name, target) => (name in files ? ts.createSourceFile(name, files[name], target) : undefined),
    getDefaultLibFileName: () => '/lib.d.ts',
    getCurrentDirectory: () => '/',
    getCanonicalFileName: name => name,
    getNewLine: () => '\n',
    useCaseSensitiveFileNames: () => true,
    fileExists: name => name in files,
    readFile: name => files[name],
  };
  const program = ts.createProgram(['/marked.ts'], { strict: true, noEmit: true, target: ts.ScriptTarget.ES2020 }, host);
  const diagnostics = [...program.getSyntacticDiagnostics(), ...program.getSemanticDiagnostics()];
  workload.report(`${diagnostics.length} diagnostics`, ts.formatDiagnostics(diagnostics, host));
})();
