<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-cli</artifactId>
  <description>The commands, and the wiring of all other modules</description>

  <dependencies>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-processors</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
      <version>3.30.6</version>
      <exclusions>
        <exclusion>
          <groupId>org.jline</groupId>
          <artifactId>jline-native</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The web server's jars, which only "serve" loads: they need Servlet 6, and Spark has 5. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <includeGroupIds>io.javalin,org.eclipse.jetty,org.jetbrains,jakarta.servlet</includeGroupIds>
              <outputDirectory>${project.build.directory}/web</outputDirectory>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <overWriteIfNewer>false</overWriteIfNewer>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
