package io.icelift.migration;

import io.icelift.testkit.Server;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test on each server that can hold the config tables. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
    value = Server.class,
    names = {"H2", "MYSQL"})
public @interface OnConfigServers {}
