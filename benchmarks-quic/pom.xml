<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.pqtls</groupId>
    <artifactId>pq-tls</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>benchmarks-quic</artifactId>
  <description>The processes of the quic suite, on Netty 4.2. Its classes are not an API.</description>

  <properties>
    <netty.version>${netty.quic.version}</netty.version>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <runnable.name>benchmarks-quic</runnable.name>
    <runnable.main>io.github.pqtls.bench.quic.OnLoopback</runnable.main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>benchmarks-jmh</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http3</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <!-- Large, and only the other suites and the report need them. -->
          <artifactSet>
            <excludes>
              <exclude>software.amazon.awssdk.crt:*</exclude>
              <exclude>org.webjars.npm:*</exclude>
              <exclude>org.jetbrains.kotlin:*</exclude>
              <exclude>org.apache.httpcomponents.*:*</exclude>
            </excludes>
          </artifactSet>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
