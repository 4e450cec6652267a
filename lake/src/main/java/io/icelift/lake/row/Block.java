package io.icelift.lake.row;

import java.io.Serializable;

/**
 * Packed rows or entries that travel together, since engines pay per object that they move.
 *
 * @param part which of a job's tasks they are for
 */
public record Block(int part, byte[] bytes) implements Serializable {}
