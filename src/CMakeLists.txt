function(vat_add_library target)
  add_library(${target} ${ARGN})
  add_library(vat::${target} ALIAS ${target})
  vat_configure(${target})
  # Description structs may grow in any minor release, so each has its own soname.
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL VAT_EXPORTS
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${VAT_STB_INCLUDE} ${VAT_CGLM_INCLUDE})
  target_compile_definitions(${target} PRIVATE VAT_3D=$<BOOL:${VAT_3D}>)
  if(NOT MSVC)
    # On Arm, Clang would fuse multiplies and adds, and so round unlike every other build.
    target_compile_options(${target} PRIVATE -fno-math-errno -ffp-contract=off)
  endif()
endfunction()

# What the baker shares with the loader.
set(shared_sources
  base/error.c base/memory.c base/path.c base/pixels.c format/bone.c format/format.c
  format/joint.c)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)
add_custom_command(OUTPUT shaders.h DEPENDS ${shaders} ${embedder} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=shaders.h -P ${embedder})

vat_add_library(vat ${shared_sources}
  base/bitset.c base/column.c base/environment.c base/intern.c base/sort.c
  format/blend_space.c format/fade_chain.c format/goals.c format/layered_pose.c format/mix.c
  format/moment.c format/names.c format/pose.c format/pose_buffer.c format/solver.c
  format/wardrobe.c
  loader/asset.c loader/clips.c loader/json.c loader/layering.c loader/levels.c loader/manifest.c
  loader/material.c loader/mesh.c loader/png.c loader/skeleton.c loader/source.c loader/split.c
  loader/sprite.c loader/tracks.c loader/wardrobe.c
  playback/appearance.c playback/attach.c playback/blends.c playback/changes.c playback/crowd.c
  playback/cursor.c playback/events.c playback/fades.c playback/graph_api.c
  playback/graph_compiler.c playback/graph_runner.c playback/held_poses.c playback/hit_boxes.c
  playback/instances.c playback/interruption.c playback/layers.c playback/links.c
  playback/live_poses.c playback/matrix.c playback/mix_carry.c playback/mix_poses.c
  playback/mix_sources.c playback/mix_states.c playback/model.c playback/model_table.c
  playback/mounts.c playback/order.c playback/outfits.c playback/pick.c playback/play.c
  playback/play_layer.c playback/query.c playback/replace.c playback/schedule.c playback/spawn.c
  playback/timers.c playback/root_motion.c playback/update.c
  snapshot/archive.c snapshot/definitions.c snapshot/mixes.c snapshot/players.c snapshot/records.c
  snapshot/sections.c snapshot/shared.c snapshot/snapshot.c
  plan/attached_bounds.c plan/attachment_points.c plan/attachments.c plan/batches_3d.c plan/bounds.c
  plan/camera.c plan/commands.c plan/context_plan.c plan/crowd_data.c plan/crowd_plan.c
  plan/detail.c plan/draw_list.c plan/draws.c plan/encoding.c plan/flipbook_rows.c plan/flipbooks.c
  plan/groups.c plan/held_cells.c plan/layout.c plan/materials.c plan/meshes.c plan/mix_jobs.c
  plan/mix_upload.c plan/mixing_shaders.c plan/outfit_data.c plan/packing.c plan/pages.c
  plan/painting.c plan/palette_jobs.c plan/palettes.c plan/passes_3d.c plan/piece_batches.c
  plan/quad_lists.c plan/sections.c plan/skeleton_tables.c plan/slot_painting.c plan/sprite_frames.c
  plan/streams.c plan/tables.c plan/traits.c plan/variant.c plan/view.c plan/worn_parts.c
  renderer/draw.c renderer/gl.c renderer/guard.c renderer/objects.c renderer/programs.c
  renderer/renderer.c
  api/attachments.c api/context.c api/create.c api/crowds.c api/draw.c api/mixing.c api/models.c
  api/queries.c api/replace.c api/snapshots.c
  ${CMAKE_CURRENT_BINARY_DIR}/shaders.h)
vat_use_cjson(vat)

if(VAT_BAKER OR VAT_TOOLS OR VAT_TESTS)
  vat_add_library(vat_bake
    baker/anchors.c baker/atlas.c baker/bake.c baker/capture.c baker/channels.c baker/clip.c
    baker/commit.c baker/data.c baker/failure.c baker/filesystem.c baker/joint_keys.c
    baker/joint_samples.c baker/keys.c baker/levels.c baker/manifest_file.c baker/material.c
    baker/mesh_file.c baker/motion.c baker/pages.c baker/quads.c baker/record.c baker/recorder.c
    baker/regions.c baker/residuals.c baker/runs.c baker/series.c baker/size_limits.c
    baker/skeleton.c baker/skeleton_file.c baker/submeshes.c baker/text.c baker/transforms.c
    baker/verify.c baker/wardrobe.c)
  target_link_libraries(vat_bake PUBLIC vat)
  if(BUILD_SHARED_LIBS)
    target_sources(vat_bake PRIVATE ${shared_sources})
  endif()
endif()

if(NOT MSVC)
  # These hold a private copy of an stb library, and use only some of it.
  set_source_files_properties(loader/png.c baker/atlas.c baker/bake.c baker/pages.c
    PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()
