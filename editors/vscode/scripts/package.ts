// Builds dist/predict-lsp-TARGET.vsix, with the server inside, for the targets named or else for all of them.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const platforms: Record<string, { GOOS: string; GOARCH: string }> = {
  "linux-x64": { GOOS: "linux", GOARCH: "amd64" },
  "linux-arm64": { GOOS: "linux", GOARCH: "arm64" },
  "darwin-x64": { GOOS: "darwin", GOARCH: "amd64" },
  "darwin-arm64": { GOOS: "darwin", GOARCH: "arm64" },
  "win32-x64": { GOOS: "windows", GOARCH: "amd64" },
  "win32-arm64": { GOOS: "windows", GOARCH: "arm64" },
};

const extension = join(import.meta.dirname, "..");
const repository = join(extension, "..", "..");
const stage = join(extension, "dist", "stage");

const targets = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(platforms);
const unknown = targets.find((target) => !Object.hasOwn(platforms, target));
if (unknown !== undefined) {
  console.error(`Unknown target ${unknown}. Choose from: ${Object.keys(platforms).join(", ")}.`);
  process.exit(2);
}

rmSync(stage, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: extension,
  entryPoints: ["src/extension.ts"],
  outfile: join(stage, "dist", "extension.cjs"),
  bundle: true,
  platform: "node",
  target: "node22",
  external: ["vscode"],
  metafile: true,
});
for (const name of ["package.json", "README.md"]) copyFileSync(join(extension, name), join(stage, name));
copyFileSync(join(repository, "LICENSE"), join(stage, "LICENSE"));
writeFileSync(join(stage, "ThirdPartyNotices.txt"), notices(Object.keys(metafile.inputs)));
writeFileSync(join(stage, ".vscodeignore"), "");

for (const target of targets) {
  const bin = join(stage, "bin");
  rmSync(bin, { recursive: true, force: true });
  mkdirSync(bin);
  execFileSync("go", ["build", "-ldflags=-s -w", "-o", bin, "./cmd/predict-lsp"], {
    cwd: repository,
    env: { ...process.env, ...platforms[target], CGO_ENABLED: "0" },
    stdio: "inherit",
  });
  const packagePath = join(extension, "dist", `predict-lsp-${target}.vsix`);
  await createVSIX({ cwd: stage, target, packagePath, dependencies: false, allowMissingRepository: true });
}
rmSync(stage, { recursive: true });

/** The licences of the npm packages that were bundled. */
function notices(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...packages]
    .flatMap((folder) =>
      readdirSync(join(extension, folder))
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) =>
            `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(join(extension, folder, name), "utf8")}`,
        ),
    )
    .join("\n\n");
}
