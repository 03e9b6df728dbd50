// Times and sizes, as people read them.

/** @param {number} microseconds */
export function formatTime(microseconds) {
    const ms = microseconds / 1000;
    return ms < 1000
        ? `${ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)} ms`
        : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
    const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
    return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
