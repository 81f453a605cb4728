<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- The harbour -->
    <string name="host" translatable="false">The harbour server</string>
    <color name="sea">#0000ff</color>
    <string name="alias">@string/greeting</string>
    <string name="greeting">Don\'t forget your \"logbook\",\n%1$s\u0020</string>
    <string name="spaces">"  The boat's name  "</string>
    <string name="styled">Tap <b>Sail</b> to leave <xliff:g id="port">%s</xliff:g> &amp; head north.</string>
    <string name="html"><![CDATA[Read the <a href=\"https://example.org\">rules</a> first]]></string>
    <string name="share" formatted="false">%s gave a boat to %s</string>
    <string name="full">The tank is 100% full</string>
    <string-array name="winds">
        <item>Light breeze</item>
        <item>@string/full</item>
    </string-array>
    <plurals name="boats">
        <item quantity="one">%2$s has a boat</item>
        <item quantity="other">%2$s has %1$d boats</item>
    </plurals>
</resources>
