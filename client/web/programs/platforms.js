/**
 * Each has a package, `atlasd-OS-CPU`, with the programs of that target of `etc/run release`.
 * @type {{ os: NodeJS.Platform, cpu: NodeJS.Architecture, target: string }[]}
 */
export const PLATFORMS = [
    { os: "darwin", cpu: "arm64", target: "macos-arm64" },
    { os: "linux", cpu: "arm64", target: "linux-aarch64" },
    { os: "linux", cpu: "x64", target: "linux-x86_64" },
    { os: "win32", cpu: "x64", target: "windows-x86_64" },
];

/** @param {{ os: string, cpu: string }} platform */
export function packageName({ os, cpu }) {
    return `atlasd-${os}-${cpu}`;
}
