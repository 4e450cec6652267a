<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-console</artifactId>
  <description>The web console, and the JSON API for the same actions</description>

  <dependencies>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-authoring</artifactId>
    </dependency>
    <dependency>
      <groupId>com.j2html</groupId>
      <artifactId>j2html</artifactId>
      <version>1.6.0</version>
    </dependency>
    <!-- Assets names these two versions. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>htmx.org</artifactId>
      <version>2.0.4</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>codemirror</artifactId>
      <version>5.65.16</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-sql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-processors</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
