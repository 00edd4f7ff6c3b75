<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.pqtls</groupId>
    <artifactId>pq-tls</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pq-netty</artifactId>
  <name>pq-netty</name>
  <description>The parts of Netty and netty-tcnative that pq-tls uses, under a package name of their own. They are not an API.</description>

  <properties>
    <!-- It has no API to compare. -->
    <japicmp.skip>true</japicmp.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.private.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- Optional, because they are copied into this jar and must not reach a user's class path. -->
  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http2</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-tcnative-classes</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <!-- The copy goes into target/classes, where the other modules find it even if the build stops before packaging. -->
  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>..</directory>
        <includes>
          <include>LICENSE</include>
        </includes>
        <targetPath>META-INF/licenses/pq-netty</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <configuration combine.self="override">
              <outputFile>${project.build.directory}/relocated.zip</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>io.netty:*</include>
                </includes>
                <excludes>
                  <exclude>io.github.pqtls:pq-netty</exclude>
                  <exclude>io.netty:netty-codec-compression</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <!-- Scanners read the versions in META-INF/maven. The rest of META-INF would speak for the application's Netty. -->
                  <includes>
                    <include>io/netty/**</include>
                    <include>META-INF/maven/**</include>
                  </includes>
                  <excludes>
                    <exclude>io/netty/handler/codec/http/*/**/*.class</exclude>
                    <exclude>io/netty/handler/codec/rtsp/**</exclude>
                    <exclude>io/netty/handler/codec/spdy/**</exclude>
                    <exclude>io/netty/handler/ipfilter/**</exclude>
                    <exclude>io/netty/handler/pcap/**</exclude>
                    <exclude>io/netty/handler/traffic/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <!-- Outside io.github.pqtls, so that neither relocating that package nor logging it at DEBUG takes Netty along. -->
                  <pattern>io.netty</pattern>
                  <shadedPattern>shaded.pqtls.io.netty</shadedPattern>
                  <!-- Netty's system properties get the prefix too, apart from those that say where this machine lets it write. -->
                  <excludes>
                    <exclude>io.netty.native.workdir</exclude>
                    <exclude>io.netty.tmpdir</exclude>
                  </excludes>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${project.build.outputDirectory}"/>
                <unzip src="${project.build.directory}/relocated.zip" dest="${project.build.outputDirectory}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>pq.netty</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
