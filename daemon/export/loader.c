#include "export/loader.h"

static bool has(unsigned set, enum container container)
{
    return set >> container & 1;
}

static bool is_compressed(enum texture texture)
{
    return atlasd_textures[texture].block.side > 1;
}

static unsigned on_offer(const struct loader *loader, enum texture texture)
{
    return atlasd_textures[texture].missing ? 0 : loader->containers[texture];
}

/* Neighbours with the same containers share one mention of them. */
static bool list_choices(const struct loader *loader, struct error *err)
{
    const char *before = "; it takes ";
    for (int texture = 0; texture < TEXTURE_COUNT; texture++) {
        unsigned set = on_offer(loader, texture);
        if (!set)
            continue;
        error_set(err, 0, "%s%s%s", err->message, before, atlasd_textures[texture].name);
        before = ", ";
        if (texture + 1 < TEXTURE_COUNT && on_offer(loader, texture + 1) == set)
            continue;
        const char *joint = " in ";
        for (enum container container = CONTAINER_PNG; container < CONTAINER_COUNT; container++) {
            if (!has(set, container) || atlasd_containers[container].missing)
                continue;
            error_set(err, 0, "%s%s%s", err->message, joint, atlasd_containers[container].name);
            joint = " or ";
        }
        before = "; ";
    }
    return false;
}

static bool takes(const struct loader *loader, struct texturing texturing, struct error *err)
{
    if (loader->miscounts_small_mipmaps && texturing.mip_levels &&
        loader->containers[texturing.texture] && is_compressed(texturing.texture) &&
        !atlasd_textures[texturing.texture].blends_blocks)
        return error_set(
            err, 0,
            "its loader miscounts the small mipmaps of %s; use mipmaps=no, or another texture",
            atlasd_textures[texturing.texture].name);
    unsigned lacking = (1U << texturing.container | texturing.search.containers) &
                       ~loader->containers[texturing.texture];
    if (!lacking)
        return true;
    error_set(err, 0, "its loader cannot read %s%s in %s", atlasd_textures[texturing.texture].name,
              texturing.mip_levels ? " with mipmaps" : "",
              atlasd_containers[__builtin_ctz(lacking)].name);
    return list_choices(loader, err);
}

static bool takes_container(const struct loader *loader, enum container container,
                            struct error *err)
{
    if (atlasd_containers[container].is_searched) /* What counts is what the search may choose. */
        return true;
    for (int texture = 0; texture < TEXTURE_COUNT; texture++)
        if (has(loader->containers[texture], container))
            return true;
    error_set(err, 0, "its loader cannot read the container %s", atlasd_containers[container].name);
    return list_choices(loader, err);
}

static struct texturing texturing_in(struct profile profile, enum container container)
{
    profile.container = container;
    profile.compressed = TEXTURE_RGBA8;
    return texturing_for(&profile, CHOICE_YES, true);
}

/* The usual one comes first, so that formats share their pages where they can. */
static enum container choose_container(const struct loader *loader, const struct profile *profile)
{
    for (enum container container = CONTAINER_USUAL; container < CONTAINER_COUNT; container++)
        if (has(loader->containers[profile->texture], texturing_in(*profile, container).container))
            return container;
    return CONTAINER_USUAL;
}

const char *loader_search_overrides(const struct loader *loader)
{
    unsigned set = loader->containers[TEXTURE_RGBA8];
    if (set & IN_WEBP)
        return set & IN_AVIF ? "" : "avif=no";
    return set & IN_AVIF ? "webp=no" : "webp=no,avif=no";
}

char *loader_overrides(const struct loader *loader, const struct profile *profile,
                       struct error *err)
{
    enum container container =
        profile->container ? profile->container : choose_container(loader, profile);
    if (!takes(loader, texturing_in(*profile, container), err) ||
        (container && !takes_container(loader, container, err)))
        return NULL;
    const char *strict = !loader->is_strict_when_compressed ? ""
                         : is_compressed(profile->texture)  ? "pot=yes,premultiply=yes,"
                                                            : "premultiply=no,";
    const char *shape =
        loader->miscounts_small_mipmaps && profile->mip_levels ? "pot=yes,square=yes," : "";
    return container ? xformat("%s%scontainer=%s", strict, shape, atlasd_containers[container].name)
                     : xformat("%s%s", strict, shape);
}

static bool takes_page(const struct loader *loader, const struct profile *profile,
                       const struct page *page, struct error *err)
{
    struct texturing texturing = page->style.texturing;
    texturing.search = page_search_terms(page);
    if (!takes(loader, texturing, err))
        return false;
    if (page->has_alpha_plane && !has(loader->plane_containers, texturing.container))
        return error_set(err, 0,
                         "it has transparency, and its loader does not read the alpha page of %s "
                         "in %s",
                         atlasd_textures[texturing.texture].name,
                         atlasd_containers[texturing.container].name);
    if (!loader->is_strict_when_compressed)
        return true;
    if (is_compressed(texturing.texture) != profile->premultiply)
        return error_set(err, 0,
                         "its loader needs compressed pages premultiplied and others not, so one "
                         "profile cannot mix them; compress every atlas with texture=, or none");
    struct size size = page_size(page);
    return !is_compressed(texturing.texture) || (powerof2(size.width) && powerof2(size.height)) ||
           error_set(err, 0, "its loader needs compressed pages whose sides are powers of two");
}

bool loader_takes_atlas(const struct loader *loader, const struct profile *profile,
                        const struct atlas *atlas, struct error *err)
{
    for (size_t i = 0; loader && i < atlas->page_count; i++)
        if (!takes_page(loader, profile, atlas->pages[i], err))
            return false;
    return true;
}
