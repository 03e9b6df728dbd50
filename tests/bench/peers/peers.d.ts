// As much of the peers as the drivers use, so that lint need not install them.

declare module "@assetpack/core" {
    export class AssetPack {
        constructor(config: object);
        run(): Promise<void>;
        watch(onComplete: () => void): Promise<void>;
    }
}

declare module "@assetpack/core/texture-packer" {
    export function texturePacker(options: object): object;
}

declare module "free-tex-packer-core" {
    const packer: {
        packAsync(
            images: { path: string; contents: Uint8Array }[],
            options: object,
        ): Promise<{ name: string; buffer: Uint8Array }[]>;
    };
    export default packer;
}
