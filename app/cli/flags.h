#pragma once

#include "cli/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

/// The flags that several subcommands share.
namespace gpulab {

/// CLI11's own range lets NaN through.
CLI::Validator numberBetween(double low, double high);
CLI::Option* addRepeatable(CLI::App& app, const char* flag, Names& values, const char* form,
                           const char* help);

CLI::Option* addDeviceFlag(CLI::App& app, std::string& device);
void addProfileFlag(CLI::App& app, std::string& profile);
void addGpuFlag(CLI::App& app, std::string& card);
void addAllowFlag(CLI::App& app, Names& folders);
void addTimeoutFlag(CLI::App& app, double& seconds);
void addOutputFlag(CLI::App& app, Options& options, const char* help);
void addFramesFlag(CLI::App& app, Options& options);
void addGuardFlag(CLI::App& app, Options& options);
void addJsonFlag(CLI::App& app, Options& options);
void addVerboseFlag(CLI::App& app, bool& verbose);

/// Params, inputs, render size and device.
std::array<CLI::Option*, 8> addSetupFlags(CLI::App& app, Options& options);
/// Those, PATH, and how to run it.
void addLessonFlags(CLI::App& app, Options& options, bool needsPath);
void addJobFlags(CLI::App& app, Options& options);
void addWindowFlags(CLI::App& app, Options& options);

} // namespace gpulab
