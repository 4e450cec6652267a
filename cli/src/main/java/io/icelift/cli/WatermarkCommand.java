package io.icelift.cli;

import picocli.CommandLine.Command;

@Command(
    name = "watermark",
    description = "Show or set where incremental loads go on from.",
    synopsisSubcommandLabel = "COMMAND")
final class WatermarkCommand {}
