package io.icelift.console.action;

/** All that the console can ask and do. Each part is thread-safe. */
public record Actions(
    Tasks tasks,
    Edits edits,
    Versions versions,
    Rehearsals rehearsals,
    Launches launches,
    Runs runs,
    Tables tables,
    Sources sources) {}
