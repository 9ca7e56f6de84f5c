<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.wrybill.Wrybill</id>
  <name>Wrybill</name>
  <summary>Web browser with WebMCP built in</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT OR Apache-2.0</project_license>
  <description>
    <p>
      Wrybill is a web browser in which sites offer tools to an agent through WebMCP. Its sidebar
      lists a page's tools and lets a model of your choice use them, asking you before risky calls.
    </p>
    <p>It also calls tools from the command line, and runs as a kiosk.</p>
  </description>
  <url type="homepage">@HOMEPAGE@</url>
  <launchable type="desktop-id">wrybill.desktop</launchable>
  <provides>
    <binary>wrybill</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
